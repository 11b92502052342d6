// A commit that was made in a worktree's submodule is only there, until it is pushed or fetched.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { RequestError } from '@shared/errors';
import type { Git } from '../git/git';
import type { LandingRequest } from './trial';

/** Gives the main checkout's submodules the commits that `tree` names, or refuses. */
export async function bringSubmodules(
  git: Git,
  { worktree, base }: LandingRequest,
  tree: string,
): Promise<void> {
  const changes = await git.run(worktree.path, ['diff-tree', '-r', '-z', '--no-renames', base, tree]);
  for (const [, id = '', name = ''] of changes.matchAll(/:\d+ 160000 \w+ (\w+) \w\0([^\0]+)\0/g)) {
    const [from, to] = [join(worktree.path, name), join(worktree.repository, name)];
    if (!existsSync(join(from, '.git'))) continue;
    const pushed = await git.attempt(from, ['for-each-ref', '--count=1', `--contains=${id}`, 'refs/remotes']);
    if (!pushed.ok || pushed.output) continue;
    const fetching = [
      'fetch',
      '--quiet',
      '--no-tags',
      '--no-recurse-submodules',
      from,
      `${id}:refs/tandem/landed/${id}`,
    ];
    if (!existsSync(join(to, '.git')) || !(await git.attempt(to, fetching)).ok)
      throw new RequestError(
        409,
        `The submodule ${name} is at a commit that only this worktree has. Push that first.`,
      );
  }
}
