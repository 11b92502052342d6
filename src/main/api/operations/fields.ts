// Checking input, with errors that name the field.
import type { z } from 'zod';
import { RequestError } from '@shared/errors';
import { resolveDirectory } from '@system/paths';
import type { System } from '@system/system';

export function parseInput(schema: z.ZodObject, fields: Record<string, unknown>): unknown {
  const present = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
  const result = schema.safeParse(present, {
    error: ({ input }) => (input === undefined ? 'is required' : undefined),
  });
  if (result.success) return result.data;
  const { path = [], message = '' } = result.error.issues[0] ?? {};
  const cause = message.replace(/^Invalid (input|option): /, '');
  if (path.length === 0) throw new RequestError(400, `${cause.replace(/\.$/, '')}.`);
  throw new RequestError(400, `${path.join('.')}: ${cause.charAt(0).toLowerCase()}${cause.slice(1)}.`);
}

export function directoryField(system: System, field: string, text: string): string {
  const resolved = resolveDirectory(system, text);
  if ('problem' in resolved) throw new RequestError(400, `${field}: ${resolved.problem}`);
  return resolved.path;
}
