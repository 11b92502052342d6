// Takes a worktree's commits into its base. The result is worked out in a scratch checkout first, so a conflict changes
// nothing. Then git's own commands run where the base is checked out, so that hooks run as they would for the person.
import { existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { How, Landing } from '@shared/api/landing';
import { listNames, type Worktree } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import { unless } from '@system/errors';
import { conflictsIn } from '../git/conflicts';
import type { Git } from '../git/git';
import { listWorktrees } from '../git/repository';
import { type Contents, contentsOf } from '../worktrees/changes';
import { withScratch } from './scratch';
import type { Target } from './target';

export interface LandingRequest extends Target {
  worktree: Worktree;
  how: How;
  commonFolder: string;
  /** Where a scratch checkout can be made. */
  scratch: string;
}

/** What the base would become. Only a rebase gives a commit. */
type Trial = { conflicts: string[] } | { tree: string; commit?: string };

/** Settings of the person's that would stash their work, replay an old resolution, or move other branches. */
const PLAIN = [
  'merge.autoStash',
  'rebase.autoStash',
  'rerere.enabled',
  'rebase.updateRefs',
  'submodule.recurse',
].flatMap((setting) => ['-c', `${setting}=false`]);

async function tryOut(
  git: Git,
  { worktree, how, base, tip, commonFolder, scratch: path }: LandingRequest,
): Promise<Trial> {
  const treeOf = (folder: string, commit: string): Promise<string> =>
    git.run(folder, ['rev-parse', `${commit}^{tree}`]);
  const ahead = (await git.attempt(commonFolder, ['merge-base', '--is-ancestor', base, tip])).ok;
  if (ahead) return { tree: await treeOf(commonFolder, tip), commit: tip };
  const rebasing = how === 'rebase';
  // The main checkout's, since a folder of hooks that a package manager made is not in a scratch checkout.
  const hooks = resolve(
    worktree.repository,
    await git.run(worktree.repository, ['rev-parse', '--git-path', 'hooks']),
  );
  return withScratch(git, { commonFolder, path, head: rebasing ? tip : base, files: rebasing }, async () => {
    const step = rebasing
      ? ['-c', `core.hooksPath=${hooks}`, 'rebase', '--quiet', base]
      : ['merge', '--quiet', '--no-commit', '--no-ff', tip];
    const { ok, said } = await git.attempt(path, [...PLAIN, ...step]);
    const conflicts = ok ? [] : await conflictsIn(git, path);
    if (conflicts.length > 0) return { conflicts };
    if (!ok) throw new RequestError(409, `Git refused it. ${said}`);
    if (!rebasing) return { tree: await git.run(path, ['write-tree']) };
    return { tree: await treeOf(path, 'HEAD'), commit: await git.run(path, ['rev-parse', 'HEAD']) };
  });
}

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

/** Whether an earlier try at this very landing was cut short between its merge and its commit. */
async function isHalfDone(
  git: Git,
  path: string,
  { gitFolder }: Contents,
  { how, tip }: LandingRequest,
  tree: string,
): Promise<boolean> {
  const merging = unless(['ENOENT'], () => readFileSync(join(gitFolder, 'MERGE_HEAD'), 'utf8').trim());
  if (how === 'rebase' || merging !== (how === 'merge' ? tip : undefined)) return false;
  return (await git.attempt(path, ['diff-index', '--cached', '--quiet', tree, '--'])).ok;
}

async function apply(
  git: Git,
  path: string,
  request: LandingRequest,
  { tree, commit }: Extract<Trial, { tree: string }>,
): Promise<string> {
  const { how, into, base, tip, message } = request;
  const contents = await contentsOf(git, path);
  const refuse = (reason: string): never => {
    throw new RequestError(409, reason);
  };
  const halfDone = contents.staged && (await isHalfDone(git, path, contents, request, tree));
  if (!halfDone) {
    if (contents.operation) refuse(`${path} is in the middle of ${contents.operation}.`);
    const overwritten = await inTheWay(git, path, contents, tree);
    if (overwritten.length > 0)
      refuse(
        `It would overwrite uncommitted work in ${path} (${listNames(overwritten)}). Commit or move that first.`,
      );
    if (contents.staged && how !== 'rebase')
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
    squash: [['merge', '--quiet', '--ff', '--squash', '--no-commit', tip], committing],
    rebase: [['merge', '--quiet', '--ff-only', '--no-squash', commit ?? tip]],
  }[how];
  for (const step of halfDone ? [committing] : steps) {
    const { ok, said } = await git.attempt(path, [...PLAIN, ...step]);
    if (ok) continue;
    // This takes back only what is staged, which is the merge alone, and it stops at a file that was edited since.
    const undone =
      how === 'rebase' || (await git.attempt(path, [...PLAIN, 'reset', '--quiet', '--merge'])).ok;
    if (undone) rmSync(join(contents.gitFolder, 'SQUASH_MSG'), { force: true });
    refuse(
      `Git or a hook refused it${undone ? '' : `, and has left its changes staged in ${path}`}. ${said}`.trim(),
    );
  }
  return git.run(path, ['rev-parse', 'HEAD']);
}

/** It throws a `RequestError` that says why it did not land, unless that is a conflict. */
export async function land(git: Git, request: LandingRequest): Promise<Landing> {
  const { into, base, commonFolder, scratch: path } = request;
  const trial = await tryOut(git, request);
  if ('conflicts' in trial)
    return {
      landed: false,
      conflicts: trial.conflicts,
      reason: `It conflicts with ${into} in ${listNames(trial.conflicts)}.`,
    };
  // All of it is there already, as after a reply that was lost.
  if (trial.tree === (await git.run(commonFolder, ['rev-parse', `${base}^{tree}`])))
    return { landed: true, commit: base };
  const holder = (await listWorktrees(git, commonFolder)).find(
    ({ branch, path }) => branch === into && existsSync(path),
  );
  if (holder) return { landed: true, commit: await apply(git, holder.path, request, trial) };
  const commit = await withScratch(
    git,
    { commonFolder, path, head: `ref: refs/heads/${into}`, files: true },
    () => apply(git, path, request, trial),
  );
  return { landed: true, commit };
}
