// The branch that a worktree's work lands on, and the commits that it would bring.
import { RequestError } from '@shared/errors';
import { counted } from '@shared/wording';
import type { WorktreeRecord } from '../../storage/database/worktree-store';
import { baseOf } from '../git/base';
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
  /** Its commit that was squashed or rebased into that branch before. Only what follows is new. */
  landedTip: string | undefined;
  commits: number;
  /** For a squash: the one commit's message, or the first one's subject above a list of the rest. */
  message: string;
  /** Why it cannot land here, though it can be a pull request. */
  obstacle: string | undefined;
}

export async function isAncestor(git: Git, folder: string, first: string, second: string): Promise<boolean> {
  return (await git.attempt(folder, ['merge-base', '--is-ancestor', first, second])).ok;
}

/** Its base or, for `origin/main`, `main`. If that is no branch at all, the main checkout's stands in. */
async function branchOf(
  git: Git,
  { path, repository, branch, base }: WorktreeRecord,
  branches: ReadonlyMap<string, string>,
): Promise<string> {
  const remote =
    !branches.has(base ?? '') &&
    (await git.attempt(path, ['show-ref', '--verify', `refs/remotes/${base}`])).ok;
  const own = remote ? base?.replace(/^[^/]+\//, '') : base;
  if (own && own !== branch && (remote || branches.has(own))) return own;
  const { output: current } = await git.attempt(repository, ['branch', '--show-current']);
  if (branches.has(current)) return current;
  throw new RequestError(
    409,
    `It has no branch to land on, since its base is none and ${repository} is on none.`,
  );
}

async function messageFor(git: Git, { path, branch }: WorktreeRecord, range: string[]): Promise<string> {
  const flags = ['--no-merges', '--reverse', '--encoding=UTF-8', '--format=%x00%B%x00'];
  const messages = await git.run(path, ['rev-list', ...flags, `--max-count=${LISTED_COMMITS}`, ...range]);
  const [first = branch, ...rest] = messages.split('\0').filter((_part, index) => index % 2 === 1);
  const subject = (message: string): string => message.trim().split('\n')[0] ?? '';
  return rest.length === 0
    ? first.trim()
    : `${subject(first)}\n\n${rest.map((other) => `- ${subject(other)}`).join('\n')}`;
}

export async function targetOf(git: Git, worktree: WorktreeRecord): Promise<Target> {
  const { path, landed } = worktree;
  const [branches, reviewed] = await Promise.all([listBranches(git, path), baseOf(git, path, worktree)]);
  const into = await branchOf(git, worktree, branches);
  const [base = reviewed.base, tip] = [branches.get(into), reviewed.head ?? ''];
  const follows =
    landed?.into === into &&
    (await isAncestor(git, path, landed.tip, tip)) &&
    (await isAncestor(git, path, landed.commit, base)) &&
    !(await isAncestor(git, path, landed.commit, tip)) &&
    !(await isAncestor(git, path, landed.tip, base));
  const landedTip = follows ? landed.tip : undefined;
  // A worktree that took up an existing branch has that branch's earlier commits as its own.
  const start = [worktree.base, worktree.base?.replace(/^[^/]+\//, '')].includes(worktree.branch)
    ? base
    : reviewed.base;
  const range = [tip, '--not', base, start, landedTip ?? base, '--'];
  const [commits, message, unreviewed] = await Promise.all([
    git.run(path, ['rev-list', '--count', ...range]).then(Number),
    messageFor(git, worktree, range),
    git.run(path, ['rev-list', '--count', `${base}..${start}`, '--']).then(Number),
  ]);
  const behind = `${into} lacks ${counted(unreviewed, 'commit')} that this work started from, which its review leaves out. Bring ${into} up to date first.`;
  const missing = `There is no local ${into} to land on. \`git branch ${into} ${worktree.base}\` makes one.`;
  const obstacle = branches.has(into) ? (unreviewed > 0 ? behind : undefined) : missing;
  return { into, base, tip, landedTip, commits, message, obstacle };
}
