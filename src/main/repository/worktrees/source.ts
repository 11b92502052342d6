// What a new worktree is made from: the repository's main checkout, a base, and perhaps a branch that exists.
import { basename, dirname } from 'node:path';
import { RequestError } from '@shared/errors';
import type { Git } from '../git/git';
import { type Checkout, checkoutAround, listWorktrees } from '../git/repository';
import type { WorktreeRecords } from './records';

/** More than anyone picks from. An older branch can still be typed. */
const BRANCHES_OFFERED = 200;

export interface Source extends Omit<Checkout, 'gitFolder'> {
  /** The top of the checkout that was asked about, which may be a worktree. `path` is the main checkout. */
  from: string;
}

export interface Start {
  commit: string;
  /** Null for a commit that no branch or tag names. */
  name: string | null;
}

const shortName = (ref: string): string => ref.replace(/^refs\/(heads|remotes|tags)\//, '');

/** A bare repository has no main checkout, and a submodule's is not beside its git folder. The person's own stands in. */
export async function sourceAround(git: Git, records: WorktreeRecords, directory: string): Promise<Source> {
  const { path: from, commonFolder } = await checkoutAround(git, directory);
  const [first] = await listWorktrees(git, from);
  const usual = basename(commonFolder) === '.git' && (first?.commit ?? first?.branch) !== undefined;
  const made = records.all.find(({ path }) => path === from);
  return { from, commonFolder, path: usual ? dirname(commonFolder) : (made?.repository ?? from) };
}

/** With no `base`, where the main checkout is. `HEAD` is that of the checkout that was asked about. */
export async function startOf(git: Git, source: Source, base?: string): Promise<Start> {
  const [directory, wanted] = base ? [source.from, base] : [source.path, 'HEAD'];
  const parse = (...args: string[]): ReturnType<Git['attempt']> =>
    git.attempt(directory, ['rev-parse', '--verify', '--quiet', ...args]);
  const commit = wanted.startsWith('-') ? undefined : await parse(`${wanted}^{commit}`);
  if (!commit?.ok || !/^[\da-f]+$/.test(commit.output)) {
    if (base)
      throw new RequestError(400, `base: "${base}" is not a branch, tag or commit of this repository.`);
    throw new RequestError(409, `The repository at "${source.path}" has no commits yet.`);
  }
  const { output: ref } = await parse('--symbolic-full-name', wanted);
  return { commit: commit.output, name: ref.startsWith('refs/') ? shortName(ref) : null };
}

/** Local branches and remote ones, the latest first. One is free unless it, or its local form, is checked out. */
export async function offeredBranches(git: Git, source: Source): Promise<{ name: string; free: boolean }[]> {
  const listing = [
    'for-each-ref',
    '--sort=-committerdate',
    `--count=${BRANCHES_OFFERED}`,
    '--format=%(refname)',
  ];
  const [refs, listed] = await Promise.all([
    git.run(source.path, [...listing, 'refs/heads', 'refs/remotes']),
    listWorktrees(git, source.path),
  ]);
  return refs
    .split('\n')
    .filter((ref) => ref && !ref.endsWith('/HEAD'))
    .map((ref) => ({
      name: shortName(ref),
      free: !listed.some(({ branch }) => branch === ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '')),
    }));
}

/** The local branch that `name` means. With `remote`, it has yet to be made from that. */
export async function existingBranch(
  git: Git,
  source: Source,
  name: string,
  branches: readonly string[],
): Promise<{ branch: string; remote?: string }> {
  const remotes = (
    await git.run(source.path, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/remotes'])
  ).split('\n');
  const localForm = (remote: string): string => remote.slice(remote.indexOf('/') + 1);
  const remote = branches.includes(name)
    ? undefined
    : remotes.find((other) => !other.endsWith('/HEAD') && (other === name || localForm(other) === name));
  const branch = remote ? localForm(remote) : name;
  if (!remote && !branches.includes(name))
    throw new RequestError(400, `checkout: there is no branch "${name}".`);
  const user = (await listWorktrees(git, source.path)).find((listed) => listed.branch === branch);
  if (user)
    throw new RequestError(409, `checkout: the branch "${branch}" is checked out in ${user.path} already.`);
  return remote && !branches.includes(branch) ? { branch, remote: `refs/remotes/${remote}` } : { branch };
}
