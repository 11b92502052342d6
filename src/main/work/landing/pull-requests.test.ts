import { expect, onTestFinished, test, vi } from 'vitest';
import { startGithub } from '@test/support/repository/github';
import { startProject } from '@test/support/repository/project';
import { git } from '@test/support/repository/repository';
import { until } from '@test/support/wait';

const WORKTREES = 50;

test('the real gh follows the pull requests of 50 worktrees in one request a minute, and backs off', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const { tandem, repository, all } = await startProject({});
  const github = await startGithub(tandem.home, repository);
  onTestFinished(github.close);
  github.signIn();
  const { work, worktreeRecords } = tandem.services;
  for (let number = 1; number <= WORKTREES; number++) {
    await work.make({ from: repository });
    const url = `https://github.com/team/shop/pull/${number}`;
    worktreeRecords.update(worktreeRecords.all.at(-1)!, {
      pullRequest: { number, url, state: 'open', checks: 'none' },
    });
    github.pulls.push({
      title: '',
      body: '',
      draft: false,
      baseRefName: 'main',
      headRefName: 'main',
      state: 'OPEN',
    });
  }
  const minute = async (wanted: (pull: any) => unknown) => {
    vi.advanceTimersByTime(60_000);
    await until(() => worktreeRecords.all.at(-1)!.pullRequest, wanted);
  };

  for (const pull of github.pulls) pull.rollup = 'PENDING';
  await minute(({ checks }) => checks === 'running');
  for (const pull of github.pulls) pull.rollup = 'FAILURE';
  Object.assign(github.pulls[0]!, { state: 'MERGED', rollup: 'SUCCESS' });
  await minute(({ checks }) => checks === 'failed');
  expect(github.queries).toHaveLength(2);
  expect((await all())[0]).toMatchObject({
    pull_request: { state: 'merged', checks: 'passed' },
    landed: { into: 'main', tip: git(repository, 'rev-parse', 'main') },
  });

  github.close();
  await minute(({ problem }) => problem === 'GitHub cannot be reached.');
  const asking = vi.spyOn(tandem.services.shellSetup, 'commandEnvironment');
  vi.advanceTimersByTime(60_000);
  expect(asking).not.toHaveBeenCalled();
  vi.advanceTimersByTime(60_000);
  expect(asking).toHaveBeenCalledOnce();
});
