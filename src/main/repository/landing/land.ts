// Takes a worktree's commits into its base. After a trial, git's own commands run where the base is checked out, so that
// hooks run as they would for the person.
import { existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Landing } from '@shared/api/landing';
import { listNames } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import { unless } from '@system/errors';
import { operationOn } from '../git/conflicts';
import type { Git } from '../git/git';
import { listWorktrees } from '../git/repository';
import { type Contents, contentsOf } from '../worktrees/changes';
import { withScratch } from './scratch';
import { bringSubmodules } from './submodules';
import { type LandingRequest, type Outcome, tryOut } from './trial';

/** Settings of the person's that would stash their work, replay an old resolution, or move other branches. */
const PLAIN = [
  'merge.autoStash',
  'rebase.autoStash',
  'rerere.enabled',
  'rebase.updateRefs',
  'submodule.recurse',
].flatMap((setting) => ['-c', `${setting}=false`]);

/** The uncommitted, untracked and ignored files that landing would write over. Git itself would not spare the last. */
async function inTheWay(git: Git, path: string, { changed }: Contents, tree: string): Promise<string[]> {
  const fields = await git.names(path, [
    'diff-tree',
    '-r',
    '-z',
    '--name-status',
    '--no-renames',
    'HEAD',
    tree,
  ]);
  const changes = new Map(
    fields.flatMap((name, index) => (index % 2 === 1 ? [[name, fields[index - 1]]] : [])),
  );
  const dirty = new Set(changed);
  const stats = (name: string): ReturnType<typeof lstatSync> =>
    unless(['ENOENT', 'ENOTDIR'], () => lstatSync(join(path, name)));
  const blocked = async (name: string): Promise<boolean> => {
    // A folder that becomes a file must hold nothing that git does not have.
    if (stats(name)?.isDirectory())
      return (await git.run(path, ['--literal-pathspecs', 'ls-files', '--others', '--', name])) !== '';
    for (let part = name; part !== '.'; part = dirname(part))
      if (stats(part)?.isDirectory() === false && changes.get(part) !== 'D') return true;
    return false;
  };
  const found: string[] = [];
  for (const [name, status] of changes)
    if (dirty.has(name) || (status === 'A' && (await blocked(name)))) found.push(name);
  return found;
}

const indexIs = async (git: Git, path: string, tree: string): Promise<boolean> =>
  (await git.attempt(path, ['diff-index', '--cached', '--quiet', tree, '--'])).ok;

/** Takes a refused landing out of a checkout, and touches no other file. Gives what the person must know of that. */
async function takeBack(git: Git, path: string, { gitFolder }: Contents, tree: string): Promise<string> {
  await git.attempt(path, ['merge', '--quit']);
  rmSync(join(gitFolder, 'SQUASH_MSG'), { force: true });
  await git.attempt(path, ['update-index', '-q', '--refresh']);
  if ((await git.attempt(path, [...PLAIN, 'read-tree', '-m', '-u', tree, 'HEAD'])).ok) return '';
  // One of its files was edited meanwhile. That was most likely a hook's formatter, but it may have been the person.
  const stash = await git.attempt(path, ['stash', 'create']);
  const names = await git.raw.run(path, [
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    '--no-renames',
    'HEAD',
    tree,
  ]);
  const restoring = [
    'restore',
    '--source=HEAD',
    '--staged',
    '--worktree',
    '--pathspec-from-file=-',
    '--pathspec-file-nul',
  ];
  const undone =
    (
      await git.attempt(path, [
        'stash',
        'store',
        '--message=Edits made during a refused landing',
        stash.output,
      ])
    ).ok &&
    (
      await git.raw.attempt(
        path,
        ['--literal-pathspecs', '-c', 'core.hooksPath=/dev/null', ...restoring],
        names,
      )
    ).ok;
  return undone
    ? " Its files were edited meanwhile, and that is in git's stash."
    : ` Its changes are left staged in ${path}.`;
}

async function apply(
  git: Git,
  path: string,
  { how, into, base, tip, landedTip, message }: LandingRequest,
  { tree, commit }: Outcome,
  settings: readonly string[],
): Promise<string> {
  const contents = await contentsOf(git, path);
  const refuse = (reason: string): never => {
    throw new RequestError(409, reason);
  };
  const merging = unless(['ENOENT'], () =>
    readFileSync(join(contents.gitFolder, 'MERGE_HEAD'), 'utf8').trim(),
  );
  // An earlier try at this very landing was cut short between its merge and its commit.
  const halfDone =
    how !== 'rebase' && merging === (how === 'merge' ? tip : undefined) && (await indexIs(git, path, tree));
  if (!halfDone) {
    if (contents.operation) refuse(`${path} is in the middle of ${contents.operation}.`);
    const overwritten = await inTheWay(git, path, contents, tree);
    if (overwritten.length > 0)
      refuse(
        `It would overwrite uncommitted work in ${path} (${listNames(overwritten)}). Commit or move that first.`,
      );
    if (how !== 'rebase' && !(await indexIs(git, path, 'HEAD')))
      refuse(
        `${path} has staged changes, which would become part of the commit. Commit or unstage them first.`,
      );
  }
  if ((await git.run(path, ['rev-parse', 'HEAD'])) !== base) refuse(`${into} has just moved. Try again.`);

  const committing = ['commit', '--quiet', `--message=${message}`];
  const steps = {
    merge: [
      ['merge', '--quiet', '--no-ff', '--no-squash', '--commit', '--no-edit', `--message=${message}`, tip],
    ],
    // Git's own squash would not know what the last one took in.
    squash: [
      landedTip
        ? ['read-tree', '-m', '-u', 'HEAD', tree]
        : ['merge', '--quiet', '--ff', '--squash', '--no-commit', tip],
      committing,
    ],
    rebase: [['merge', '--quiet', '--ff-only', '--no-squash', commit ?? tip]],
  }[how];
  await git.attempt(path, ['update-index', '-q', '--refresh']);
  for (const step of halfDone ? [committing] : steps) {
    const { ok, said } = await git.attempt(path, [...settings, ...step]);
    if (ok) continue;
    const left = how === 'rebase' ? '' : await takeBack(git, path, contents, tree);
    refuse(`Git or a hook refused it.${left} ${said}`.trim());
  }
  return git.run(path, ['rev-parse', 'HEAD']);
}

/** It throws a `RequestError` that says why it did not land, unless that is a conflict. */
export async function land(git: Git, request: LandingRequest): Promise<Landing> {
  const { worktree, into, base, obstacle, commonFolder, scratch: path } = request;
  const operation = operationOn(commonFolder, into);
  if (obstacle || operation)
    throw new RequestError(409, obstacle ?? `${into} is in the middle of ${operation}.`);
  // The main checkout's, since a folder of hooks that a package manager made is not in a scratch checkout.
  const hooks = resolve(
    worktree.repository,
    await git.run(worktree.repository, ['rev-parse', '--git-path', 'hooks']),
  );
  const hooked = [...PLAIN, '-c', `core.hooksPath=${hooks}`];
  const trial = await tryOut(git, request, hooked);
  if ('conflicts' in trial)
    return {
      landed: false,
      conflicts: trial.conflicts,
      reason: `It conflicts with ${into} in ${listNames(trial.conflicts)}.`,
    };
  // All of it is there already, as after a reply that was lost.
  if (trial.tree === (await git.run(commonFolder, ['rev-parse', `${base}^{tree}`])))
    return { landed: true, commit: base };
  await bringSubmodules(git, request, trial.tree);
  const holder = (await listWorktrees(git, commonFolder)).find(
    (other) => other.branch === into && existsSync(other.path),
  );
  const commit = await (holder
    ? apply(git, holder.path, request, trial, PLAIN)
    : withScratch(git, { commonFolder, path, head: `ref: refs/heads/${into}`, files: true }, () =>
        apply(git, path, request, trial, hooked),
      ));
  return { landed: true, commit };
}
