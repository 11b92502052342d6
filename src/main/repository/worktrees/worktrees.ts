// Makes git worktrees, and removes them only when that loses nothing.
import { existsSync, lstatSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { listNames, type Worktree } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import type { WorkspaceId } from '@shared/ids';
import { NO_SUCH_PATH, unless } from '@system/errors';
import { isWithin } from '@system/paths';
import type { Common } from '../../storage/common';
import type { WorktreeRecord } from '../../storage/database/worktree-store';
import type { Git } from '../git/git';
import { checkoutAround, listBranches, listWorktrees } from '../git/repository';
import { assess, type Assessment } from './assess';
import { SEE_EVERYTHING } from './changes';
import { fillCheckout } from './fill';
import { makeFolder, parentFolder, realPath, removeEmpty } from './folders';
import type { Copies } from './include';
import { removeJunctions } from './junctions';
import { checkBranch, firstFree, inventBranch, slug } from './names';
import type { WorktreeRecords } from './records';
import { existingBranch, type Source, sourceAround, startOf } from './source';

export interface WorktreesOptions extends Common<'system' | 'settings'> {
  git: Git;
  worktreeRecords: WorktreeRecords;
}

export interface WorktreeRequest {
  /** A directory in the repository. */
  from: string;
  /** The name of a new branch. With neither this nor `checkout`, one is made up from `hint`. */
  branch?: string | undefined;
  /** A branch that exists. */
  checkout?: string | undefined;
  base?: string | undefined;
  hint?: string | undefined;
  workspace?: WorkspaceId | undefined;
}

export interface RemovalRequest {
  copies: Copies;
  /**
   * The ignored files that the person has been shown. Any others, such as an edited `.env`, keep the worktree.
   * `all` is for one that was clean before its teardown ran: whatever files have changed since are that command's.
   */
  expendable: readonly string[] | 'all';
  /** Asked last. Gives a reason of the caller's own for keeping it. */
  objection: () => string | undefined;
}

export function usesWorktree({ path }: Worktree, directories: readonly string[]): boolean {
  return directories.some((directory) => isWithin(path, realPath(directory)));
}

export class Worktrees {
  /** The last change asked of each repository. Git's worktree commands trip over one another. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(private readonly options: WorktreesOptions) {}

  /** It checks the files out, and runs no `post-checkout` hook. `cwd` is the place in it that matches `from`. */
  async create(request: WorktreeRequest): Promise<{ worktree: WorktreeRecord; cwd: string }> {
    const { system, git, worktreeRecords: records } = this.options;
    const source = await sourceAround(git, records, request.from);
    const start = await startOf(git, source, request.base);
    const parent = realPath(
      await parentFolder(git, source.path, this.options.settings()['worktrees.folder'], system.home),
    );
    const worktree = await this.#inTurn(source.commonFolder, async () => {
      const branches = [...(await listBranches(git, source.path)).keys()];
      if (request.branch) await checkBranch(git, source.path, request.branch, branches);
      const existing = request.checkout
        ? await existingBranch(git, source, request.checkout, branches)
        : undefined;
      const reserved = records.discarded.map((other) => other.branch);
      const branch =
        existing?.branch ?? (request.branch || inventBranch(request.hint ?? '', [...branches, ...reserved]));
      const listed = [
        ...(await listWorktrees(git, source.path)),
        ...records.all,
        ...records.unfinished,
        ...records.discarded,
      ];
      const path = firstFree(
        join(parent, slug(branch.replace(/^tandem\//, ''))),
        (candidate) =>
          listed.some((entry) => entry.path === candidate) ||
          unless([...NO_SUCH_PATH, 'EACCES', 'EPERM'], () => lstatSync(candidate)) !== undefined,
      );
      return records.withPorts(path, async (port) => {
        const branching = existing
          ? existing.remote && ['--track', branch, existing.remote]
          : ['--no-track', branch, start.commit];
        // First, so that a crash leaves nothing that Tandem does not know of.
        const record = records.add({
          path,
          repository: source.path,
          branch,
          ownsBranch: !existing,
          base: start.name ?? start.commit,
          baseCommit: start.commit,
          workspaceId: request.workspace ?? null,
          port,
          setUp: { state: 'none', making: true },
        });
        await this.#add(source, path, branch, branching || undefined).catch((error: unknown) => {
          records.delete(record);
          throw error;
        });
        return record;
      });
    });
    const cwd = join(worktree.path, relative(source.from, realPath(request.from)));
    return { worktree, cwd: isWithin(worktree.path, cwd) && system.canEnter(cwd) ? cwd : worktree.path };
  }

  /** For one that a crash cut short. Gives whether git had finished with it, and otherwise takes it back. */
  recover(worktree: WorktreeRecord): Promise<boolean> {
    const { git, worktreeRecords } = this.options;
    const { path, repository, branch, ownsBranch, baseCommit } = worktree;
    const recovering = async (): Promise<boolean> => {
      const index =
        existsSync(join(path, '.git')) && (await git.attempt(path, ['rev-parse', '--git-path', 'index']));
      if (index && index.ok && existsSync(resolve(path, index.output))) return true;
      await this.#takeBack(repository, path, branch, (ownsBranch && baseCommit) || undefined);
      removeEmpty(dirname(path));
      worktreeRecords.delete(worktree);
      return false;
    };
    return this.#commonFolder({ ...worktree, path: repository }).then((folder) =>
      this.#inTurn(folder, recovering),
    );
  }

  async assess(worktree: WorktreeRecord, copies: Copies): Promise<Assessment> {
    return assess(this.options.git, await this.#commonFolder(worktree), worktree, copies);
  }

  /** Why it would be kept now. */
  reasonToKeep(
    { reason, lasting, ignored }: Assessment,
    { expendable, objection }: RemovalRequest,
  ): string | undefined {
    const agreed = new Set(expendable === 'all' ? ignored : expendable);
    const unseen = ignored.filter((name) => !agreed.has(name));
    return (
      (expendable === 'all' ? lasting : reason) ??
      objection() ??
      (unseen.length > 0 ? `It has ignored files (${listNames(unseen)}).` : undefined)
    );
  }

  /** Gives the reason if it is kept. It throws if it cannot be examined. */
  async remove(worktree: WorktreeRecord, request: RemovalRequest): Promise<string | undefined> {
    const { git, system, worktreeRecords } = this.options;
    // With the repository gone too, there is nothing left but the record.
    if (!existsSync(worktree.path) && !existsSync(worktree.repository)) {
      worktreeRecords.delete(worktree);
      return undefined;
    }
    return this.inTurn(worktree, async (folder) => {
      const found = await assess(git, folder, worktree, request.copies);
      const reason = this.reasonToKeep(found, request);
      if (reason) return reason;
      const force = found.submodules || request.expendable === 'all' ? ['--force'] : [];
      if (system.os === 'windows' && found.registered && existsSync(worktree.path))
        await removeJunctions(git, worktree.path);
      if (found.registered)
        await git.run(folder, [...SEE_EVERYTHING, 'worktree', 'remove', ...force, worktree.path]);
      if (found.branchCommit) await this.#deleteBranch(folder, worktree.branch, found.branchCommit);
      removeEmpty(dirname(worktree.path));
      worktreeRecords.delete(worktree);
      return undefined;
    });
  }

  /** Waits for the other changes to its repository. `change` is given the git folder that all worktrees share. */
  async inTurn<T>(worktree: Worktree, change: (commonFolder: string) => Promise<T>): Promise<T> {
    const folder = await this.#commonFolder(worktree);
    return this.#inTurn(folder, () => change(folder));
  }

  /** `branching` has the arguments of `git branch`, if the branch has yet to be made. */
  async #add(
    { path: repository, commonFolder }: Source,
    path: string,
    branch: string,
    branching?: string[],
  ): Promise<void> {
    const { git, system } = this.options;
    const topmost = makeFolder(path);
    let made: string | undefined;
    try {
      if (branching) await git.run(repository, ['branch', ...branching]);
      if (branching) made = await git.run(repository, ['rev-parse', `refs/heads/${branch}`]);
      await git.run(commonFolder, ['worktree', 'add', '--quiet', '--no-checkout', path, branch]);
      await fillCheckout(git, commonFolder, path, { copyKeys: system.os === 'windows' });
    } catch (error) {
      await this.#takeBack(repository, path, branch, made);
      if (topmost && topmost !== path) removeEmpty(dirname(path), topmost);
      throw error;
    }
  }

  /** Its files were never all there, so nobody has worked in it. `made` is where its branch was made, if it was. */
  async #takeBack(repository: string, path: string, branch: string, made: string | undefined): Promise<void> {
    await rm(path, { recursive: true, force: true, maxRetries: 5 });
    await this.options.git.attempt(repository, ['worktree', 'remove', '--force', '--force', path]);
    if (made) await this.#deleteBranch(repository, branch, made);
  }

  /** Git leaves the branch alone if it has moved from `commit`. */
  async #deleteBranch(directory: string, branch: string, commit: string): Promise<void> {
    const { git } = this.options;
    const { ok } = await git.attempt(directory, ['update-ref', '-d', `refs/heads/${branch}`, commit]);
    if (ok) await git.attempt(directory, ['config', '--remove-section', `branch.${branch}`]);
  }

  /** Either the worktree or the main checkout may have been deleted. */
  async #commonFolder({ path, repository }: Worktree): Promise<string> {
    const survivor = [path, repository].find((checkout) => existsSync(join(checkout, '.git')));
    if (!survivor) throw new RequestError(409, `Its repository, "${repository}", is gone.`);
    return (await checkoutAround(this.options.git, survivor)).commonFolder;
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
