// The files that attaching a path stands for: itself, or what the folder holds, in the order of their names.
import { access, constants, readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import { byFileName, TOOLING_FOLDERS } from '@shared/attachment-names';
import type { DiskFile, FoundFiles, Room } from '@shared/bridge';
import { errorCode } from '@system/errors';

type Skipped = FoundFiles['skipped'][number];

/** A link is followed only to a file in the folder, so it can neither loop nor bring in what the person did not choose. */
async function* walk(root: string, path: string, name: string): AsyncGenerator<DiskFile | Skipped> {
  try {
    const real = await realpath(path);
    const found = await stat(real);
    if (real !== path && !(found.isFile() && real.startsWith(root + sep))) yield { name, reason: 'link' };
    else if (found.isDirectory()) {
      for (const child of (await readdir(path)).sort(byFileName)) {
        if (TOOLING_FOLDERS.has(child)) yield { name: `${name}/${child}`, reason: 'tooling' };
        else yield* walk(root, join(path, child), `${name}/${child}`);
      }
    } else if (found.isFile()) {
      await access(path, constants.R_OK);
      yield { path, name, size: found.size };
    } else yield { name, reason: 'unreadable' };
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    yield { name, reason: 'unreadable' };
  }
}

export async function findFiles(path: string, room: Room): Promise<FoundFiles> {
  const name = basename(path);
  // One that cannot be read is still listed, and its upload says why.
  const [found] = await Promise.allSettled([stat(path)]);
  const facts = found.status === 'fulfilled' ? found.value : undefined;
  if (!facts?.isDirectory()) return { files: [{ path, name, size: facts?.size ?? 0 }], skipped: [] };

  const root = await realpath(path);
  const result: FoundFiles = { files: [], skipped: [] };
  let bytes = 0;
  for await (const each of walk(root, root, name)) {
    if ('reason' in each) result.skipped.push(each);
    else if (result.files.push(each) > room.files || (bytes += each.size) > room.bytes) break;
  }
  return result;
}
