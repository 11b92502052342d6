// What has changed in a checkout, in each of a review's scopes.
import { sortBy } from 'es-toolkit';
import type { Review, Scope } from '@shared/api/review';
import { RequestError } from '@shared/errors';
import { baseOf } from '../../repository/git/base';
import { mergeIn } from '../../repository/git/commit';
import { conflictsIn, operationIn } from '../../repository/git/conflicts';
import type { Git } from '../../repository/git/git';
import type { Checkouts } from './checkouts';

type Changed = Omit<Review, 'comments' | 'agent' | 'checks'>;

/** What a file's tick is for once the file has been deleted. */
export const DELETED = 'deleted';
const NOT_YET: Partial<Record<Scope, string>> = {
  turn: 'No agent that Tandem started has had a turn here yet.',
  unseen: 'You have not looked here before, so this is the whole branch.',
};

export async function changesOf(
  { git, checkouts }: { git: Git; checkouts: Checkouts },
  top: string,
  scope: Scope,
): Promise<Changed> {
  const snapshots = await checkouts.snapshotsOf(top);
  const worktree = checkouts.worktreeAt(top);
  const [{ tree, note: leftOut }, { branch, head, base, against }, conflicts, committed] = await Promise.all([
    snapshots.take(),
    baseOf(git, top, worktree),
    conflictsIn(git, top),
    git.attempt(top, ['rev-parse', 'HEAD^{tree}']),
  ]);
  const { looked, turnStart, turnEnd, viewed } = checkouts.recordOf(top);
  const from = { branch: base, uncommitted: head ?? base, turn: turnStart, unseen: looked }[scope];
  const to = (scope === 'turn' && turnEnd) || tree;
  const { files, more_files } = await snapshots
    .compare(from ?? (scope === 'turn' ? to : base), to)
    .catch((error: unknown) => {
      if (scope === 'branch' || scope === 'uncommitted') throw error;
      throw new RequestError(409, 'The record of the files as they were then is no longer kept.');
    });
  const operation = operationIn(snapshots.checkout.gitFolder);
  checkouts.noteListed(top, files);
  const ticks = new Map(viewed);
  // A file that one side deleted can conflict and yet not differ.
  const unlisted = conflicts
    .filter((name) => !files.some((file) => file.name === name))
    .map((name) => ({ name, after: undefined }));
  const listed = [...files, ...unlisted].map((file) => ({
    ...file,
    viewed: ticks.get(file.name) === (file.after ?? DELETED),
    conflicted: conflicts.includes(file.name),
  }));
  return {
    top,
    worktree_id: worktree?.id ?? null,
    branch,
    head,
    against,
    scope,
    tree,
    uncommitted: tree !== committed.output,
    operation,
    merge: operation === 'a merge' ? await mergeIn(git, snapshots.checkout) : undefined,
    files: sortBy(listed, [({ conflicted }) => !conflicted]),
    more_files,
    note: [from ? undefined : NOT_YET[scope], leftOut].filter(Boolean).join(' ') || undefined,
  };
}
