// Empties the folder of jobs' output at start.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import { unless } from '@system/errors';
import type { Notices } from '../../storage/notices';

export function removeLeftovers(folder: string, notices: Notices): void {
  const remove = (path: string): void => rmSync(path, { recursive: true, force: true });
  try {
    remove(folder);
  } catch (error) {
    // By the next try the folder may hold this run's output too, so only what is there now is removed.
    const old = unless(['EACCES', 'EPERM', 'ENOENT', 'ENOTDIR', 'ELOOP', 'EIO'], () => readdirSync(folder));
    notices.post('old jobs', 'warning', `Old jobs' output could not be removed (${messageOf(error)}).`, () =>
      old ? old.forEach((name) => remove(join(folder, name))) : unless(['ENOENT'], () => readdirSync(folder)),
    );
  }
}
