// Finds the worktree that a command names.
import { realpathSync } from 'node:fs';
import { basename, sep } from 'node:path';
import type { WorktreeSummary } from '@shared/api/worktrees';
import { unlessRefused } from '@system/errors';
import { call, callAsPerson, callerEndpoint, paneEndpoint } from './instance';

export const WHICH = 'its branch, folder or id';

interface Found {
  worktree: WorktreeSummary;
  /** Calls with the caller's own credential if that reaches it, and otherwise asks the person. */
  reach: typeof callAsPerson;
}

/** With no name, the one that the current directory is in. In a pane, any but the pane's own needs an approval. */
export async function findWorktree(name: string | undefined): Promise<Found> {
  const place = (unlessRefused(() => realpathSync.native(name ?? '.')) ?? '') + sep;
  const matching = ({ worktrees }: { worktrees: WorktreeSummary[] }): WorktreeSummary[] => {
    const named = worktrees.filter(({ id, branch, path }) =>
      [id, branch, basename(path)].includes(name ?? ''),
    );
    return named.length > 0 ? named : worktrees.filter(({ path }) => place.startsWith(path + sep));
  };
  const own = matching(await call(callerEndpoint(), 'worktrees.list', {}));
  const [worktree, other] =
    own.length === 0 && name && paneEndpoint() ? matching(await callAsPerson('worktrees.list', {})) : own;
  if (other) throw new Error(`Several worktrees are called "${name}"; use an id from \`tandem worktrees\`.`);
  if (worktree)
    return {
      worktree,
      reach: own.length > 0 ? (operation, input) => call(callerEndpoint(), operation, input) : callAsPerson,
    };
  throw new Error(
    `${name ? `There is no worktree "${name}"` : 'This is not a worktree that Tandem made, so name one'}; \`tandem worktrees\` lists them.`,
  );
}
