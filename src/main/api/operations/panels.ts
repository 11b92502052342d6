import type { panelOperations } from '@shared/api/panels';
import { RequestError } from '@shared/errors';
import { pathsOf } from '@system/system';
import { listFolder, previewFile } from '../../repository/files/browse';
import { changesIn } from '../../repository/git/changes';
import { diffOf } from '../../repository/git/diff';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function panelHandlers(
  services: Uses<'access' | 'git' | 'store' | 'system' | 'worktreeRecords'>,
): Handlers<keyof typeof panelOperations> {
  const { system, access, git, store, worktreeRecords } = services;

  function absolute(path: string): string {
    if (!pathsOf(system).isAbsolute(path)) throw new RequestError(400, `"${path}" is not an absolute path.`);
    return path;
  }

  return {
    'panels.list': () => ({ panes: store.panels.all() }),
    'panels.arrange': ({ id, panels }, { caller }) => store.panels.save(access.pane(caller, id).id, panels),
    'git.changes': ({ directory }) =>
      changesIn(git, absolute(directory), (top) => worktreeRecords.all.find(({ path }) => path === top)),
    'git.diff': (file) => diffOf(git, { ...file, top: absolute(file.top) }),
    'files.list': ({ path }) => listFolder(absolute(path)),
    'files.preview': ({ path }) => previewFile(absolute(path)),
  };
}
