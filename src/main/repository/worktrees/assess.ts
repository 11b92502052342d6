// Whether removing a worktree and its branch would lose anything.
import { existsSync } from 'node:fs';
import { listNames, type Worktree } from '@shared/api/worktrees';
import type { Git } from '../git/git';
import { listBranches, type ListedWorktree, listWorktrees } from '../git/repository';
import { contentsOf } from './changes';

export interface Assessment {
  /** Why it must be kept, as a sentence. */
  reason: string | undefined;
  /** Ignored files, which would go with it. */
  ignored: string[];
  /** Git still lists it. */
  registered: boolean;
  /** Where its branch is, unless that is gone or is checked out elsewhere. */
  branchCommit: string | undefined;
}

export async function assess(git: Git, commonFolder: string, worktree: Worktree): Promise<Assessment> {
  const [listed, branches] = await Promise.all([
    listWorktrees(git, commonFolder),
    listBranches(git, commonFolder),
  ]);
  const own = listed.find(({ path }) => path === worktree.path);
  const present = existsSync(worktree.path);
  const contents = own && present ? await contentsOf(git, worktree.path) : undefined;
  const unmerged = await countUnmerged(git, commonFolder, worktree, listed, branches);
  const commits = unmerged === 1 ? '1 unmerged commit' : `${unmerged} unmerged commits`;
  const reasons = [
    present && !own && 'Git no longer knows it as a worktree.',
    own?.locked && 'It is locked.',
    contents?.operation && `It is in the middle of ${contents.operation}.`,
    contents?.changed.length && `It has uncommitted changes (${listNames(contents.changed)}).`,
    unmerged && (present ? `It has ${commits}.` : `Its folder is gone, but it has ${commits}.`),
    contents?.submodules && 'It has submodules, which may hold work of their own.',
  ];
  const borrowed = listed.some((other) => other !== own && other.branch === worktree.branch);
  return {
    reason: reasons.filter(Boolean).join(' ') || undefined,
    ignored: contents?.ignored ?? [],
    registered: own !== undefined,
    branchCommit: borrowed ? undefined : branches.get(worktree.branch),
  };
}

/**
 * A commit is merged once the main checkout, the checkout that the worktree came from, another local branch or a
 * remote's default branch has it. Branches that other worktrees are working on do not count, and nor does a push.
 */
async function countUnmerged(
  git: Git,
  commonFolder: string,
  { path, repository, branch }: Worktree,
  listed: ListedWorktree[],
  branches: Map<string, string>,
): Promise<number> {
  const tips = [branches.get(branch), listed.find((entry) => entry.path === path)?.commit].filter(Boolean);
  if (tips.length === 0) return 0;
  const inProgress = new Set([branch, ...listed.map((entry) => entry.branch)]);
  const merged = [
    listed[0]?.commit,
    listed.find((entry) => entry.path === repository)?.commit,
    ...[...branches].filter(([name]) => !inProgress.has(name)).map(([, commit]) => commit),
  ].filter(Boolean);
  const input = [...tips, ...merged.map((commit) => `^${commit}`), ''].join('\n');
  const args = ['rev-list', '--count', '--stdin', '--not', '--remotes=*/HEAD'];
  return Number(await git.run(commonFolder, args, input));
}
