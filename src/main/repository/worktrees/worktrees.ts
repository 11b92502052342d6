// Makes git worktrees for panes, and removes them only when that loses nothing. Git is never forced.
import { existsSync, lstatSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { listNames, type Outlook, type Removal, type Worktree } from '@shared/api/worktrees';
import { messageOf, RequestError } from '@shared/errors';
import { errorCode, unless } from '@system/errors';
import { isWithin } from '@system/paths';
import type { Common } from '../../storage/common';
import { Git } from '../git/git';
import { type Checkout, checkoutAround, listBranches, listWorktrees } from '../git/repository';
import { assess } from './assess';
import { SEE_EVERYTHING } from './changes';
import { makeFolder, parentFolder, realPath, removeEmpty } from './folders';
import { checkBranch, firstFree, inventBranch, slug } from './names';

export interface WorktreesOptions extends Common<'system' | 'settings'> {
  /** The login environment, in which git runs. */
  environment(): Promise<Record<string, string>>;
  /** The directories of the open panes. */
  directoriesInUse(): string[];
}

const IN_USE = 'Another pane is using it.';

export function usesWorktree({ path }: Worktree, directories: readonly string[]): boolean {
  return directories.some((directory) => isWithin(path, realPath(directory)));
}

/** A worktree that cannot be examined is kept. */
function reasonFrom(error: unknown): string {
  if (!(error instanceof RequestError) && errorCode(error) === undefined) throw error;
  return messageOf(error);
}

export class Worktrees {
  readonly #git: Git;
  /** The last change asked of each repository. Git's worktree commands trip over one another. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(private readonly options: WorktreesOptions) {
    this.#git = new Git(options.system, () => options.environment());
  }

  /** What a worktree made from this directory would start at. It throws the reason when none can be made. */
  async source(from: string): Promise<Checkout & { commit: string; branch: string | null }> {
    const checkout = await checkoutAround(this.#git, from);
    const [head, branch] = await Promise.all([
      this.#git.attempt(from, ['rev-parse', '--verify', '--quiet', 'HEAD^{commit}']),
      this.#git.run(from, ['branch', '--show-current']),
    ]);
    if (!head.ok) throw new RequestError(409, `The repository at "${checkout.path}" has no commits yet.`);
    return { ...checkout, commit: head.output, branch: branch || null };
  }

  /** `hint` suggests a name when no branch is given. `cwd` is the place in the new worktree that matches `from`. */
  async create(
    from: string,
    branch: string | undefined,
    hint: string,
  ): Promise<{ worktree: Worktree; cwd: string }> {
    const { system } = this.options;
    const git = this.#git;
    const source = await this.source(from);
    const setting = this.options.settings()['worktrees.folder'];
    const parent = realPath(await parentFolder(git, source, setting, system.home));
    const worktree = await this.#inTurn(source.commonFolder, async () => {
      const branches = [...(await listBranches(git, source.path)).keys()];
      if (branch) await checkBranch(git, source.path, branch, branches);
      const name = branch || inventBranch(hint, branches);
      const listed = await listWorktrees(git, source.path);
      const path = firstFree(
        join(parent, slug(name.replace(/^tandem\//, ''))),
        (candidate) =>
          listed.some((entry) => entry.path === candidate) ||
          unless(['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'], () => lstatSync(candidate)) !== undefined,
      );
      const planned = { path, repository: source.path, branch: name };
      await this.#add(planned, source.commit);
      return planned;
    });
    const cwd = join(worktree.path, relative(source.path, realPath(from)));
    return { worktree, cwd: isWithin(worktree.path, cwd) && system.canEnter(cwd) ? cwd : worktree.path };
  }

  /** What `remove` would find now, if only `directories` were in use. */
  async outlook(worktree: Worktree, directories: readonly string[]): Promise<Outlook> {
    try {
      const { reason, ignored } = await assess(this.#git, await this.#commonFolder(worktree), worktree);
      const inUse = existsSync(worktree.path) && usesWorktree(worktree, directories);
      return { ...worktree, reason: reason ?? (inUse ? IN_USE : undefined), ignored };
    } catch (error) {
      return { ...worktree, reason: reasonFrom(error), ignored: [] };
    }
  }

  /** Ignored files such as `.env` keep it too, except for the `expendable` ones that the person has been shown. */
  async remove(worktree: Worktree, expendable: readonly string[] = []): Promise<Removal> {
    try {
      const folder = await this.#commonFolder(worktree);
      const reason = await this.#inTurn(folder, () => this.#removeUnlessNeeded(folder, worktree, expendable));
      return reason ? { removed: false, reason } : { removed: true };
    } catch (error) {
      return { removed: false, reason: reasonFrom(error) };
    }
  }

  async #add({ path, repository, branch }: Worktree, commit: string): Promise<void> {
    const git = this.#git;
    const topmost = makeFolder(path);
    let branched = false;
    try {
      await git.run(repository, ['branch', '--no-track', branch, commit]);
      branched = true;
      await git.run(repository, ['worktree', 'add', '--quiet', path, branch]);
    } catch (error) {
      // Git leaves the checkout when a post-checkout hook fails. The folder is seconds old and nobody has had it.
      await rm(path, { recursive: true, force: true });
      if (branched) {
        await git.attempt(repository, ['worktree', 'remove', path]);
        await this.#deleteBranch(repository, branch, commit);
      }
      if (topmost && topmost !== path) removeEmpty(dirname(path), topmost);
      throw error;
    }
  }

  /** Gives the reason if it is kept. */
  async #removeUnlessNeeded(
    folder: string,
    worktree: Worktree,
    expendable: readonly string[],
  ): Promise<string | undefined> {
    const { reason, ignored, registered, branchCommit } = await assess(this.#git, folder, worktree);
    if (reason) return reason;
    if (existsSync(worktree.path) && usesWorktree(worktree, this.options.directoriesInUse())) return IN_USE;
    const agreed = new Set(expendable);
    const unseen = ignored.filter((name) => !agreed.has(name));
    if (unseen.length > 0) return `It has ignored files (${listNames(unseen)}).`;
    if (registered) await this.#git.run(folder, [...SEE_EVERYTHING, 'worktree', 'remove', worktree.path]);
    if (branchCommit) await this.#deleteBranch(folder, worktree.branch, branchCommit);
    removeEmpty(dirname(worktree.path));
    return undefined;
  }

  /** Git leaves the branch alone if it has moved from `commit`. */
  async #deleteBranch(directory: string, branch: string, commit: string): Promise<void> {
    const { ok } = await this.#git.attempt(directory, ['update-ref', '-d', `refs/heads/${branch}`, commit]);
    if (ok) await this.#git.attempt(directory, ['config', '--remove-section', `branch.${branch}`]);
  }

  /** Either the worktree or the checkout that it came from may have been deleted. */
  async #commonFolder({ path, repository }: Worktree): Promise<string> {
    const survivor = [path, repository].find((checkout) => existsSync(join(checkout, '.git')));
    if (!survivor) throw new RequestError(409, `Its repository, "${repository}", is gone.`);
    return (await checkoutAround(this.#git, survivor)).commonFolder;
  }

  async #inTurn<T>(commonFolder: string, change: () => Promise<T>): Promise<T> {
    const result = (this.#queues.get(commonFolder) ?? Promise.resolve()).then(change, change);
    this.#queues.set(commonFolder, result);
    try {
      return await result;
    } finally {
      if (this.#queues.get(commonFolder) === result) this.#queues.delete(commonFolder);
    }
  }
}
