// Where the socket of a shared SSH connection goes.
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A socket's path has at most 103 bytes on macOS, and ssh adds 17 to it for a moment. */
const SOCKET_BYTES = 86;

export interface ControlSocket {
  path: string;
  remove(): void;
}

const fits = (path: string): boolean => Buffer.byteLength(path) <= SOCKET_BYTES;

/** In `folder` or, if that path would be too long, in a private folder of its own among the temporary files. */
export function newSocket(folder: string): ControlSocket {
  const path = join(folder, randomBytes(4).toString('hex'));
  if (fits(path)) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return { path, remove: () => rmSync(path, { force: true }) };
  }
  const own = mkdtempSync(join(fits(join(tmpdir(), 'tandem-XXXXXX/ssh')) ? tmpdir() : '/tmp', 'tandem-'));
  return { path: join(own, 'ssh'), remove: () => rmSync(own, { recursive: true, force: true }) };
}
