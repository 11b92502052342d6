// The branch that a worktree's work lands on, and the commits that it would bring.
import { RequestError } from '@shared/errors';
import type { WorktreeRecord } from '../../storage/database/worktree-store';
import type { Git } from '../git/git';
import { listBranches } from '../git/repository';

/** A message lists no more commits than this. */
const LISTED_COMMITS = 50;

export interface Target {
  into: string;
  /** Where that branch is. */
  base: string;
  /** The worktree's HEAD. */
  tip: string;
  commits: number;
  /** For a squash: the one commit's message, or the first one's subject above a list of the rest. */
  message: string;
}

/** The worktree's base or, for `origin/main`, the local `main`. If it is no branch, the main checkout's stands in. */
export async function targetOf(
  git: Git,
  { path, repository, branch, base }: WorktreeRecord,
): Promise<Target> {
  const [branches, tip, current] = await Promise.all([
    listBranches(git, path),
    git.run(path, ['rev-parse', 'HEAD']),
    git.attempt(repository, ['branch', '--show-current']),
  ]);
  const into = [base, base?.replace(/^[^/]+\//, ''), current.output].find(
    (name) => name && name !== branch && branches.has(name),
  );
  const commit = into && branches.get(into);
  if (!into || !commit)
    throw new RequestError(
      409,
      `It has no branch to land on, since its base is none and ${repository} is on none.`,
    );
  const range = [`${commit}..${tip}`, '--'];
  const [count, messages] = await Promise.all([
    git.run(path, ['rev-list', '--count', ...range]),
    git.run(path, [
      'rev-list',
      '--no-merges',
      '--reverse',
      '--encoding=UTF-8',
      '--format=%x00%B%x00',
      `--max-count=${LISTED_COMMITS}`,
      ...range,
    ]),
  ]);
  const [first = branch, ...rest] = messages.split('\0').filter((_part, index) => index % 2 === 1);
  const subject = (message: string): string => message.trim().split('\n')[0] ?? '';
  const message =
    rest.length === 0
      ? first.trim()
      : `${subject(first)}\n\n${rest.map((other) => `- ${subject(other)}`).join('\n')}`;
  return { into, base: commit, tip, commits: Number(count), message };
}
