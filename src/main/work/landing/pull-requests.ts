// Pushes a worktree's branch, opens its pull request, and follows all that are open with one request a minute.
import { chunk } from 'es-toolkit';
import type { ParsedInput } from '@shared/api';
import type { PullRequest } from '@shared/api/worktrees';
import { messageOf, RequestError } from '@shared/errors';
import type { Git } from '../../repository/git/git';
import { Github, hostOf } from '../../repository/landing/github';
import { targetOf } from '../../repository/landing/target';
import type { WorktreeRecords } from '../../repository/worktrees/records';
import type { Common } from '../../storage/common';
import type { WorktreeRecord } from '../../storage/database/worktree-store';
import type { ShellSetup } from '../../terminal/setup/shell-setup';
import type { Occupancy } from '../occupancy';

export interface PullRequestsOptions extends Common<'system'> {
  git: Git;
  shellSetup: ShellSetup;
  worktreeRecords: WorktreeRecords;
  occupancy: Occupancy;
}

/** The hour's quota is the agents' too. */
const FOLLOW_MS = 60_000;
/** After failures in a row, up to this many minutes are let pass. */
const LONGEST_REST = 15;
/** More in one request would make GitHub time out. */
const AT_ONCE = 100;

const isOpen = ({ pullRequest }: WorktreeRecord): boolean =>
  pullRequest?.state === 'open' || pullRequest?.state === 'draft';

export class PullRequests {
  readonly #timer = setInterval(() => void this.#tick(), FOLLOW_MS).unref();
  #turn = 0;
  #failures = 0;
  /** How many more minutes to let pass. It is endless while a request is under way. */
  #rest = 0;
  #stopped = false;

  constructor(private readonly options: PullRequestsOptions) {}

  open(
    worktree: WorktreeRecord,
    { title, body, draft = false }: ParsedInput<'worktrees.pullRequest'>,
  ): Promise<PullRequest> {
    const { git, occupancy, worktreeRecords } = this.options;
    return occupancy.hold(worktree, 'pushed', async () => {
      const { into, commits, message } = await targetOf(git, worktree);
      if (commits === 0) throw new RequestError(409, 'It has no commits to push.');
      const github = await this.#github();
      await github.requireRepository(worktree.path);
      const pushed = await this.#push(worktree, into);
      const [subject = '', ...rest] = message.split('\n');
      const known = isOpen(worktree) ? worktree.pullRequest : undefined;
      const opened =
        known ??
        (await github.open(worktree.path, {
          base: into,
          title: title ?? subject,
          body: body ?? rest.join('\n').trim(),
          draft,
        }));
      const pullRequest = { ...opened, problem: undefined, ...(pushed && ({ checks: 'none' } as const)) };
      if (!this.#stopped) worktreeRecords.update(worktree, { pullRequest });
      return pullRequest;
    });
  }

  quit(): void {
    this.#stopped = true;
    clearInterval(this.#timer);
  }

  async #github(): Promise<Github> {
    return new Github(this.options.system, await this.options.shellSetup.commandEnvironment());
  }

  /** To the remote that the person's config names for it or for its base, or else `origin`, or else the only one. Gives whether that was news. */
  async #push({ path }: WorktreeRecord, into: string): Promise<boolean> {
    const { git, shellSetup } = this.options;
    const branch = await git.run(path, ['branch', '--show-current']);
    if (!branch) throw new RequestError(409, 'It is on no branch, so there is nothing to push.');
    const keys = [
      `branch.${branch}.pushRemote`,
      'remote.pushDefault',
      `branch.${branch}.remote`,
      `branch.${into}.remote`,
    ];
    const named = await Promise.all(
      keys.map(async (key) => (await git.attempt(path, ['config', key])).output),
    );
    const remotes = (await git.run(path, ['remote'])).split('\n');
    const remote = [...named, 'origin', remotes[0]].find((name) => name && remotes.includes(name)) ?? '';
    const guarded = git.within(() => shellSetup.publishingEnvironment());
    // With a signal, git has no terminal on which ssh could ask a question.
    const pushing = [
      'push',
      '--porcelain',
      '--set-upstream',
      '--',
      remote,
      `refs/heads/${branch}:refs/heads/${branch}`,
    ];
    const { ok, output, said, complaint } = await guarded.attempt(
      path,
      pushing,
      undefined,
      new AbortController().signal,
    );
    if (!ok) throw new RequestError(409, `Nothing was pushed. ${said || complaint}`);
    return !/^=\t/m.test(output);
  }

  async #tick(): Promise<void> {
    if (this.#rest > 0) {
      this.#rest--;
      return;
    }
    const hosts = Map.groupBy(this.options.worktreeRecords.all.filter(isOpen), ({ pullRequest }) =>
      hostOf(pullRequest?.url ?? ''),
    );
    const groups = [...hosts.values()].flatMap((worktrees) => chunk(worktrees, AT_ONCE));
    const group = groups[this.#turn++ % groups.length];
    if (!group) return;
    this.#rest = Infinity;
    try {
      await this.#follow(group);
      this.#failures = 0;
    } catch (error) {
      this.#failures++;
      for (const worktree of group) this.#note(worktree, { problem: messageOf(error) });
    }
    this.#rest = Math.min(LONGEST_REST, 2 ** this.#failures - 1);
  }

  async #follow(worktrees: readonly WorktreeRecord[]): Promise<void> {
    const urls = worktrees.map(({ pullRequest }) => pullRequest?.url ?? '');
    const answers = await (await this.#github()).follow(urls);
    for (const [index, worktree] of worktrees.entries()) {
      const found = answers[index];
      if (this.#stopped || worktree.pullRequest?.url !== urls[index]) continue;
      if (found?.state === 'merged')
        this.options.worktreeRecords.update(worktree, {
          landed: { into: found.into, tip: found.tip, commit: found.commit ?? found.tip },
        });
      this.#note(
        worktree,
        found
          ? { state: found.state, checks: found.checks, problem: undefined }
          : { problem: 'GitHub does not show it to your login.' },
      );
    }
  }

  #note(worktree: WorktreeRecord, changes: Partial<PullRequest>): void {
    const pullRequest = worktree.pullRequest && { ...worktree.pullRequest, ...changes };
    if (!this.#stopped && JSON.stringify(pullRequest) !== JSON.stringify(worktree.pullRequest))
      this.options.worktreeRecords.update(worktree, { pullRequest });
  }
}
