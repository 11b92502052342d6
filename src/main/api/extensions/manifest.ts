// An extension's folder, as its manifest describes it.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { messageOf, RequestError } from '@shared/errors';
import { KIB, MIB } from '@shared/limits';
import { SystemText } from '@shared/system-text';
import { NO_SUCH_PATH, unless } from '@system/errors';
import { isWithin } from '@system/paths';
import { bytesToText } from '@system/text';

export const MANIFEST = 'tandem-extension.json';
/** A manifest is a few lines. */
const MANIFEST_BYTES = 64 * KIB;
/** A client half and its styles travel to the page as one message. */
const CLIENT_FILE_BYTES = 8 * MIB;

const Manifest = z.object({
  name: z
    .string()
    .max(40)
    .regex(/^[a-z][a-z\d]*(-[a-z\d]+)*$/, 'must be lower-case words joined by hyphens, such as "my-notes"'),
  title: z.string().trim().min(1).max(80),
  description: z.string().max(500),
  version: z.string().min(1).max(40),
  server: SystemText.optional(),
  client: SystemText.optional(),
  styles: SystemText.optional(),
  /** Heeded only for a bundled one, since installing is asking for it. */
  on_by_default: z.boolean().default(true),
});
type Manifest = z.infer<typeof Manifest>;

export interface Package {
  /** With no links in it, as it appears in a stack trace. */
  folder: string;
  manifest: Manifest;
}

const invalid = (cause: string): RequestError => new RequestError(400, `${MANIFEST}: ${cause}.`);

function parseManifest(folder: string): Manifest {
  const path = join(folder, MANIFEST);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new RequestError(400, `There is no ${MANIFEST} in ${folder}.`);
  if (stats.size > MANIFEST_BYTES) throw invalid(`it is larger than ${MANIFEST_BYTES / KIB} KiB`);
  const text = bytesToText(readFileSync(path))?.text ?? '';
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw invalid(`it is not valid JSON (${messageOf(error)})`);
  }
  const result = Manifest.safeParse(json, {
    error: ({ input }) => (input === undefined ? 'is required' : undefined),
  });
  if (result.success) return result.data;
  const { path: [field] = [], message = '' } = result.error.issues[0] ?? {};
  throw invalid(field === undefined ? 'it must hold an object' : `${String(field)}: ${message}`);
}

function checkFile(folder: string, field: string, file: string): void {
  const outside = invalid(`${field}: "${file}" must be a relative path that stays inside the folder`);
  if (isAbsolute(file) || file.split(/[\\/]/).includes('..')) throw outside;
  const path = unless(NO_SUCH_PATH, () => realpathSync.native(join(folder, file)));
  if (path && !isWithin(folder, path)) throw outside;
  if (!path || !statSync(path).isFile()) throw invalid(`${field}: there is no file "${file}"`);
  if (field !== 'styles' && !/\.m?js$/.test(file))
    throw invalid(`${field}: "${file}" must be JavaScript, ending in .js or .mjs`);
  if (field !== 'server' && statSync(path).size > CLIENT_FILE_BYTES)
    throw invalid(`${field}: "${file}" is larger than ${CLIENT_FILE_BYTES / MIB} MiB`);
}

/** Runs none of its code. */
export function readPackage(path: string): Package {
  const folder = realpathSync.native(path);
  const manifest = parseManifest(folder);
  if (manifest.server === undefined && manifest.client === undefined)
    throw invalid('it must name a server half, a client half or both');
  for (const field of ['server', 'client', 'styles'] as const) {
    const file = manifest[field];
    if (file !== undefined) checkFile(folder, field, file);
  }
  return { folder, manifest };
}
