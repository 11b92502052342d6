// Whether a branch was squashed or rebased into another, which leaves none of its own commits there.
import type { Git } from '../git/git';

/** The commits that are tried: the first ones that touch what the branch touched last. One of those took it in. */
const TRIED_COMMITS = 20;
/** Enough of the files to find those commits by. */
const TRIED_PATHS = 50;

function differing(git: Git, folder: string, from: string, to: string): Promise<string[]> {
  return git.names(folder, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]);
}

/**
 * True if `target` has a commit at which merging `tip` would have changed nothing. That compares whole files, where
 * git's patch ids would overlook a later change of indentation.
 */
export async function wasTakenIn(git: Git, folder: string, tip: string, target: string): Promise<boolean> {
  const fork = await git.attempt(folder, ['merge-base', tip, target]);
  const changed = new Set(fork.ok ? await differing(git, folder, fork.output, tip) : []);
  if (changed.size === 0) return false;
  const last = (await differing(git, folder, `${tip}^`, tip)).filter((name) => changed.has(name));
  const paths = (last.length > 0 ? last : [...changed]).slice(0, TRIED_PATHS);
  const touching = await git.run(folder, [
    '--literal-pathspecs',
    'rev-list',
    '--reverse',
    `${fork.output}..${target}`,
    '--',
    ...paths,
  ]);
  const commits = touching.split('\n').filter(Boolean);
  for (const commit of new Set([...commits.slice(-1), ...commits.slice(0, TRIED_COMMITS)])) {
    if (!(await differing(git, folder, commit, tip)).some((name) => changed.has(name))) return true;
    // Others have changed the same files. Git before 2.38 cannot tell, and the worktree is then kept.
    const merge = await git.attempt(folder, ['merge-tree', '--write-tree', commit, tip]);
    if (merge.ok && (await differing(git, folder, commit, merge.output)).length === 0) return true;
  }
  return false;
}
