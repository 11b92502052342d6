import type { Worktree, worktreeOperations } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import { MAX_PANES } from '@shared/limits';
import { currentDirectory } from '@system/processes/inspect';
import { usesWorktree } from '../../repository/worktrees/worktrees';
import type { Uses } from '../services';
import { directoryField } from './fields';
import type { Handlers } from './handler';

export function worktreeHandlers(
  services: Uses<'panes' | 'system' | 'tracker' | 'worktrees'>,
): Handlers<keyof typeof worktreeOperations> {
  const { system, panes, tracker, worktrees } = services;
  /** Those checked lately, oldest first. A closed pane's record is gone, and only Tandem's own may be removed. */
  let checked: Worktree[] = [];
  const refreshDirectories = (): Promise<unknown> =>
    Promise.all(panes.all.map((pane) => tracker.refresh(pane)));

  return {
    async 'worktrees.source'({ cwd }) {
      const { path, branch, commit } = await worktrees.source(directoryField(system, 'cwd', cwd));
      return { repository: path, branch, commit };
    },

    async 'worktrees.check'({ block_ids }) {
      const closing = new Set(block_ids.map((id) => panes.get(id)));
      const theirs = [...closing].flatMap(({ record }) => record.worktree ?? []);
      checked = [...checked, ...theirs].slice(-MAX_PANES);
      await refreshDirectories();
      const inUse = panes.all.filter((pane) => !closing.has(pane)).map(({ record }) => record.cwd);
      return { worktrees: await Promise.all(theirs.map((worktree) => worktrees.outlook(worktree, inUse))) };
    },

    async 'worktrees.remove'({ path, ignored, keep = [] }) {
      const worktree = checked.findLast((candidate) => candidate.path === path);
      if (!worktree) throw new RequestError(404, `path: "${path}" is not a worktree that has been checked.`);
      if (panes.all.some(({ record }) => record.worktree?.path === path))
        return { removed: false, reason: 'Its pane is still open.' };
      const directories = await Promise.all(keep.map((pid) => currentDirectory(system, pid)));
      const known = directories.filter((directory) => directory !== undefined);
      if (usesWorktree(worktree, known))
        return { removed: false, reason: 'A process that you kept is running in it.' };
      await refreshDirectories();
      const removal = await worktrees.remove(worktree, ignored);
      if (removal.removed) checked = checked.filter((other) => other.path !== path);
      return removal;
    },
  };
}
