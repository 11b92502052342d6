import type { z } from 'zod';

/** Checks what an extension has passed to the API, since it may have been written with no types. */
export function checked<Schema extends z.ZodType>(
  method: string,
  schema: Schema,
  value: unknown,
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path = [], message = '' } = result.error.issues[0] ?? {};
  throw new TypeError(`${[method, ...path].join(': ')}: ${message}.`);
}
