// Whether removing a worktree and its branch would lose anything.
import { existsSync } from 'node:fs';
import { listNames } from '@shared/api/worktrees';
import type { WorktreeRecord } from '../../storage/database/worktree-store';
import type { Git } from '../git/git';
import { listBranches, type ListedWorktree, listWorktrees } from '../git/repository';
import { contentsOf } from './changes';
import { type Copies, onlyCopies } from './include';
import { wasTakenIn } from './merged';
import { submodulesWithWork } from './submodules';

export interface Assessment {
  /** Why it must be kept, as a sentence. */
  reason: string | undefined;
  /** The same, leaving uncommitted changes aside. */
  lasting: string | undefined;
  /** Ignored files, which would go with it. Copies that have not been changed are left out. */
  ignored: string[];
  /** Git still lists it. */
  registered: boolean;
  submodules: boolean;
  /** Where its branch is, unless that is gone, is checked out elsewhere or is not its own. */
  branchCommit: string | undefined;
}

export async function assess(
  git: Git,
  commonFolder: string,
  worktree: WorktreeRecord,
  copies: Copies,
): Promise<Assessment> {
  const [listed, branches] = await Promise.all([
    listWorktrees(git, commonFolder),
    listBranches(git, commonFolder),
  ]);
  const own = listed.find(({ path }) => path === worktree.path);
  const present = existsSync(worktree.path);
  const contents = own && present ? await contentsOf(git, worktree.path) : undefined;
  const unmerged = await countUnmerged(git, commonFolder, worktree, listed, branches);
  const commits = unmerged === 1 ? '1 unmerged commit' : `${unmerged} unmerged commits`;
  const holding = contents ? await submodulesWithWork(git, commonFolder, contents.gitFolder) : [];
  const ignored: string[] = [];
  for (const name of contents?.ignored ?? [])
    if (!(await onlyCopies(worktree.path, name, copies))) ignored.push(name);
  const changes = contents?.changed.length && `It has uncommitted changes (${listNames(contents.changed)}).`;
  const reasons = [
    present && !own && 'Git no longer knows it as a worktree.',
    own?.locked && 'It is locked.',
    contents?.operation && `It is in the middle of ${contents.operation}.`,
    changes,
    unmerged && (present ? `It has ${commits}.` : `Its folder is gone, but it has ${commits}.`),
    holding.length && `It has submodules with commits that are nowhere else (${listNames(holding)}).`,
  ];
  const borrowed = listed.some((other) => other !== own && other.branch === worktree.branch);
  return {
    reason: reasons.filter(Boolean).join(' ') || undefined,
    lasting: reasons.filter((reason) => reason && reason !== changes).join(' ') || undefined,
    ignored,
    submodules: contents?.submodules ?? false,
    registered: own !== undefined,
    branchCommit: borrowed || !worktree.ownsBranch ? undefined : branches.get(worktree.branch),
  };
}

/**
 * A commit is merged once the main checkout, the worktree's base, another local branch or a remote's default branch
 * has it, or has had it squashed or rebased in. Branches that other worktrees are working on do not count, and nor
 * does a push.
 */
async function countUnmerged(
  git: Git,
  commonFolder: string,
  { path, repository, branch, ownsBranch, base, baseCommit, pullRequest, landed }: WorktreeRecord,
  listed: ListedWorktree[],
  branches: Map<string, string>,
): Promise<number> {
  const present = (commits: (string | false | undefined)[]): string[] =>
    [...new Set(commits)].filter((commit) => typeof commit === 'string');
  const tips = present([branches.get(branch), listed.find((entry) => entry.path === path)?.commit]);
  const inProgress = new Set([branch, ...listed.map((entry) => entry.branch)]);
  const remotes = await git.run(commonFolder, ['rev-parse', '--remotes=*/HEAD']);
  const targets = present([
    listed[0]?.commit,
    listed.find((entry) => entry.path === repository)?.commit,
    base !== null && base !== branch && branches.get(base),
    ...remotes.split('\n').filter(Boolean),
  ]);
  const merged = present([
    ...targets,
    !ownsBranch && branches.get(branch),
    pullRequest?.state === 'merged' && landed?.tip,
    ...[...branches].filter(([name]) => !inProgress.has(name)).map(([, commit]) => commit),
  ]);
  const count = async (from: string[], beyond = merged): Promise<number> => {
    const input = [...from, ...beyond.map((commit) => `^${commit}`), ''].join('\n');
    return from.length === 0
      ? 0
      : Number(await git.run(commonFolder, ['rev-list', '--ignore-missing', '--count', '--stdin'], input));
  };
  if ((await count(tips)) === 0) return 0;
  // The commits that it started with are not its own, as long as another checkout still has them.
  const others = present(listed.map((entry) => entry.path !== path && entry.commit));
  if (baseCommit && (await count([baseCommit], others)) === 0) merged.push(baseCommit);
  for (const tip of tips)
    for (const target of targets)
      if (!merged.includes(tip) && (await wasTakenIn(git, commonFolder, tip, target))) merged.push(tip);
  return count(tips);
}
