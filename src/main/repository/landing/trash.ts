// Puts a worktree away whole, and brings it back. Its folder and its git folder are only renamed, so nothing in them is
// copied and no ignored file enters git's objects. Each step can be repeated, which is how a crash is recovered from.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { uniq } from 'es-toolkit';
import { RequestError } from '@shared/errors';
import { unless } from '@system/errors';
import { renameWhenFree } from '@system/rename';
import type { DiscardRecord, WorktreeRecord } from '../../storage/database/worktree-store';
import type { Git } from '../git/git';
import { listBranches, listWorktrees } from '../git/repository';
import { removeEmpty } from '../worktrees/folders';
import { firstFree } from '../worktrees/names';

/** Without this, a power cut can leave an empty ref, which breaks every fetch. */
const DURABLY = ['-c', 'core.fsync=committed,reference'];
const AS_TANDEM = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((who) => [
    [`GIT_${who}_NAME`, 'Tandem'],
    [`GIT_${who}_EMAIL`, 'tandem@localhost'],
  ]),
);
/** The files of a git folder that name commits which an unfinished operation needs. */
const HEADS = [
  'MERGE_HEAD',
  'CHERRY_PICK_HEAD',
  'REVERT_HEAD',
  'MERGE_AUTOSTASH',
  'rebase-merge/orig-head',
  'rebase-merge/autostash',
  'rebase-apply/orig-head',
];

const refOf = ({ id }: WorktreeRecord): string => `refs/tandem/discarded/${id}`;
const textIn = (...path: string[]): string =>
  unless(['ENOENT', 'ENOTDIR'], () => readFileSync(join(...path), 'utf8').trim()) ?? '';

/** Each is beside the original, and so on the same disk. */
export const putAwayFolder = ({ id, path }: WorktreeRecord): string =>
  join(dirname(path), '.discarded', `${basename(path)}-${id}`);
const putAwayGitFolder = ({ id }: WorktreeRecord, { commonFolder }: DiscardRecord): string =>
  join(commonFolder, 'tandem-discarded', id);

function move(from: string, to: string): void {
  if (!existsSync(from) || existsSync(to)) return;
  mkdirSync(dirname(to), { recursive: true });
  renameWhenFree(from, to);
  removeEmpty(dirname(from));
}

/** Makes the one ref that keeps its commits and what is staged from being pruned. Nothing is moved yet. */
export async function prepareToPutAway(
  git: Git,
  commonFolder: string,
  worktree: WorktreeRecord,
): Promise<DiscardRecord> {
  const all = join(commonFolder, 'worktrees');
  const gitFolder = unless(['ENOENT'], () => readdirSync(all))
    ?.map((name) => join(all, name))
    .find((folder) => resolve(folder, textIn(folder, 'gitdir')) === join(worktree.path, '.git'));
  if (!gitFolder) throw new RequestError(409, `Git no longer knows ${worktree.path} as a worktree.`);
  if (existsSync(join(gitFolder, 'locked')))
    throw new RequestError(409, `${worktree.path} is locked, with \`git worktree lock\`.`);
  const inside = git.with({ ...AS_TANDEM, GIT_DIR: gitFolder });
  const [head, branches, staged, unmerged] = await Promise.all([
    inside.run(commonFolder, ['rev-parse', 'HEAD']),
    listBranches(git, commonFolder),
    inside.run(commonFolder, [
      'diff-index',
      '--cached',
      '--no-renames',
      '--no-abbrev',
      '--ita-invisible-in-index',
      'HEAD',
      '--',
    ]),
    inside.run(commonFolder, ['ls-files', '--unmerged']),
  ]);
  const blobs = [
    ...staged.matchAll(/^:\d+ 1[02]\d+ \w+ (\w+)/gm),
    ...unmerged.matchAll(/^1[02]\d+ (\w+)/gm),
  ].map(([, id]) => id);
  const tree = await inside.run(
    commonFolder,
    [...DURABLY, 'mktree'],
    uniq(blobs)
      .map((id) => `100644 blob ${id}\t${id}\n`)
      .join(''),
  );
  const branchCommit = branches.get(worktree.branch);
  const parents = uniq([
    head,
    branchCommit ?? head,
    ...HEADS.flatMap((file) => textIn(gitFolder, file).match(/^\w+/gm) ?? []),
  ]);
  const keeper = await inside.run(commonFolder, [
    ...DURABLY,
    'commit-tree',
    '--no-gpg-sign',
    ...parents.flatMap((parent) => ['-p', parent]),
    '-m',
    `Keep the discarded worktree of ${worktree.branch}`,
    tree,
  ]);
  await git.run(commonFolder, [...DURABLY, 'update-ref', refOf(worktree), keeper]);
  return { stage: 'discarding', atMs: Date.now(), commonFolder, gitFolder, branchCommit };
}

export async function putAway(git: Git, worktree: WorktreeRecord, record: DiscardRecord): Promise<void> {
  const { commonFolder, gitFolder, branchCommit } = record;
  move(worktree.path, putAwayFolder(worktree));
  move(gitFolder, putAwayGitFolder(worktree, record));
  const borrowed = (await listWorktrees(git, commonFolder)).some(({ branch }) => branch === worktree.branch);
  // Git leaves the branch alone if it has moved since.
  if (worktree.ownsBranch && branchCommit && !borrowed)
    await git.attempt(commonFolder, ['update-ref', '-d', `refs/heads/${worktree.branch}`, branchCommit]);
}

/** It throws if something else has taken the worktree's place. */
export function requireRoom(worktree: WorktreeRecord, record: DiscardRecord): void {
  if (!existsSync(putAwayGitFolder(worktree, record)))
    throw new RequestError(
      409,
      `What was kept of it in ${record.commonFolder} has gone. Its files are in ${putAwayFolder(worktree)}.`,
    );
  const taken = [worktree.path, record.gitFolder].find((path) => existsSync(path));
  if (taken) throw new RequestError(409, `Something else is at ${taken} now. Move that first.`);
}

/** The name that its branch can have: its own, unless another has moved that or has it checked out. */
export async function branchToRestore(
  git: Git,
  { branch }: WorktreeRecord,
  { commonFolder, branchCommit }: DiscardRecord,
): Promise<string> {
  const [branches, listed] = await Promise.all([
    listBranches(git, commonFolder),
    listWorktrees(git, commonFolder),
  ]);
  const free =
    (branches.get(branch) ?? branchCommit) === branchCommit &&
    !listed.some((other) => other.branch === branch);
  return free ? branch : firstFree(`${branch}-restored`, (name) => branches.has(name));
}

export async function bringBack(git: Git, worktree: WorktreeRecord, record: DiscardRecord): Promise<void> {
  const { commonFolder, gitFolder, branchCommit } = record;
  const ref = `refs/heads/${worktree.branch}`;
  if (branchCommit && !(await listBranches(git, commonFolder)).has(worktree.branch))
    await git.run(commonFolder, [...DURABLY, 'update-ref', ref, branchCommit, '']);
  move(putAwayFolder(worktree), worktree.path);
  // Its folder had been deleted by hand before it was discarded.
  const emptied = !existsSync(join(worktree.path, '.git'));
  if (emptied) mkdirSync(worktree.path, { recursive: true });
  if (emptied) writeFileSync(join(worktree.path, '.git'), `gitdir: ${gitFolder}\n`);
  move(putAwayGitFolder(worktree, record), gitFolder);
  if (emptied) await git.attempt(worktree.path, ['checkout-index', '--all']);
}

/** Has the put-away worktree check out another name for the same commit, if it was on its own branch. */
export function renameBranch(worktree: WorktreeRecord, record: DiscardRecord, branch: string): void {
  const head = join(putAwayGitFolder(worktree, record), 'HEAD');
  if (textIn(head) === `ref: refs/heads/${worktree.branch}`)
    writeFileSync(head, `ref: refs/heads/${branch}\n`);
}

export async function dropKeeper(git: Git, worktree: WorktreeRecord, commonFolder: string): Promise<void> {
  await git.attempt(commonFolder, ['update-ref', '-d', refOf(worktree)]);
}

export async function deleteForGood(
  git: Git,
  worktree: WorktreeRecord,
  record: DiscardRecord,
): Promise<void> {
  const { commonFolder } = record;
  for (const folder of [putAwayFolder(worktree), putAwayGitFolder(worktree, record)]) {
    await rm(folder, { recursive: true, force: true });
    removeEmpty(dirname(folder));
  }
  removeEmpty(dirname(worktree.path));
  if (!existsSync(commonFolder)) return;
  await dropKeeper(git, worktree, commonFolder);
  if (!(await listBranches(git, commonFolder)).has(worktree.branch))
    await git.attempt(commonFolder, ['config', '--remove-section', `branch.${worktree.branch}`]);
}
