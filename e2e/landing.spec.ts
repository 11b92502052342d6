// Landing under `tandem serve`: by the command, through the real gh, and with Tandem killed half-way.
// TANDEM_KILLS and TANDEM_SEED choose a longer or different run of kills.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { githubToken } from '../test/support/guards/keys';
import { startGithub } from '../test/support/repository/github';
import {
  commit,
  everythingIn,
  git,
  IDENTITY,
  makeRepository,
  write,
} from '../test/support/repository/repository';
import { until } from '../test/support/wait';
import { serve } from './support/agents';
import { ROOT } from './support/app';
import { expect, test } from './support/fixtures';
import { story } from './support/story';

const KILLS = Number(process.env.TANDEM_KILLS ?? 3);
const SEED = Number(process.env.TANDEM_SEED ?? 20_261);

const scene = story(async ({ app, later }) => {
  const shop = makeRepository(join(app.home, 'shop'));
  write(app.home, '.gitconfig', IDENTITY);
  const github = await startGithub(app.home, shop);
  later(github.close);
  await serve(app);
  const tandem = (...args: string[]) =>
    new Promise<string>((resolve) => {
      const words = [join(ROOT, 'bin/tandem.js'), 'worktrees', ...args];
      execFile(process.execPath, words, { env: app.env, cwd: shop }, (error, output, errors) =>
        resolve(`${error?.code ?? 0}: ${errors}${output}`),
      );
    });
  const open = async (branch: string) => {
    await app.owner.post('panes', { view: 'agent', cwd: shop, worktree: true, branch });
    return (await app.owner.get('worktrees')).worktrees.at(-1)!;
  };
  return { app, shop, github, tandem, open };
});

test('a pull request is opened once with gh, which needs a login, and a secret is not pushed', async () => {
  const { github, tandem, open } = scene();
  const { path } = await open('topic');
  commit(path, 'planted', githubToken());
  expect(await tandem('pr', 'topic')).toMatch(/^1: .*gh is not signed in/);
  github.signIn();
  expect(await tandem('pr', 'topic')).toMatch(/^1: .*Nothing was pushed[^]*refused this push/);
  expect(git(github.remote, 'branch', '--list', 'topic')).toBe('');

  git(path, 'reset', '--hard', 'main');
  commit(path, 'feature');
  const opened = '0: https://github.com/team/shop/pull/1\n';
  expect(await tandem('pr', 'topic', '--draft', '--title=--web $x')).toBe(opened);
  commit(path, 'more');
  expect(await tandem('pr', 'topic')).toBe(opened);
  expect(github.pulls).toMatchObject([
    { title: '--web $x', draft: true, baseRefName: 'main', headRefName: 'topic' },
  ]);
  expect(git(github.remote, 'rev-parse', 'topic')).toBe(git(path, 'rev-parse', 'HEAD'));
});

test('the command checks, lands, discards and restores', async () => {
  const { app, shop, tandem } = scene();
  write(shop, 'tandem.json', '{"checks": {"test": "echo Two failed; false"}}');
  const checked = tandem('check', 'topic');
  const { approvals } = await until(
    () => app.owner.get('approvals'),
    (found) => found.approvals.length > 0,
  );
  await app.owner.post(`approvals/${approvals[0]!.id}`, { allow: true });
  expect(await checked).toMatch(/^1: test +failed[^]*\nTwo failed/);
  expect(await tandem('land', 'topic', '--how', 'squash')).toMatch(/^0: Not every check.*\nLanded as/);
  expect(await tandem('discard', 'topic')).toMatch(/^1: Its conversations are closed[^]*Add --yes/);
  expect(await tandem('discard', 'topic', '--yes')).toContain('brings it back, for 30 days');
  expect(await tandem('restore', 'topic')).toContain('is back, on topic');
  rmSync(join(shop, 'tandem.json'));
});

test(`killed ${KILLS} times each in a landing and in a discard or restore, no commit or file is lost`, async () => {
  test.setTimeout(KILLS * 60_000);
  const { app, shop, open } = scene();
  /** Kills Tandem a seeded part of the way through a call that takes about so long, and makes the call again. */
  const interrupted = async (key: string, ms: number, path: string, body?: object) => {
    const part = createHash('sha256').update(`${SEED} ${key}`).digest().readUInt8() / 256;
    const call = app.owner.post(path, body).catch(() => undefined);
    await sleep(part * ms);
    await app.end('SIGKILL');
    await call;
    await serve(app);
    git(shop, 'fsck', '--strict', '--no-dangling');
    return app.owner.post(path, body);
  };
  const timed = async (path: string, body?: object) => {
    const start = performance.now();
    await app.owner.post(path, body);
    return performance.now() - start;
  };
  write(shop, 'src/app.js', 'uncommitted\n');
  let took = { land: 0, discard: 0, restore: 0 };

  for (let round = 0; round <= KILLS; round++) {
    const { id, path } = await open(`round-${round}`);
    commit(path, `work-${round}`);
    git(shop, 'commit', '--allow-empty', '-m', 'Move on');
    const landing = { how: ['merge', 'squash', 'rebase'][round % 3] };
    const [land, discard, restore] = ['land', 'discard', 'restore'].map((verb) => `worktrees/${id}/${verb}`);
    if (round === 0) {
      took = {
        land: await timed(land!, landing),
        discard: await timed(discard!),
        restore: await timed(restore!),
      };
      continue;
    }
    const start = git(shop, 'rev-parse', 'main');
    expect(await interrupted(`land ${round}`, took.land, land!, landing)).toMatchObject({ landed: true });
    expect(git(shop, 'log', '--first-parent', '--format=%s', `${start}..main`).split('\n')).toHaveLength(1);
    expect(git(shop, 'diff', '--name-only', start, 'main')).toBe(`work-${round}`);
    expect(git(shop, 'status', '--short')).toBe('M src/app.js');

    commit(path, 'unlanded');
    for (const name of ['src/app.js', 'untracked', '.env']) write(path, name, name);
    const before = everythingIn(path);
    await (round % 3 ? interrupted(`discard ${round}`, took.discard, discard!) : app.owner.post(discard!));
    expect(existsSync(path)).toBe(false);
    await (round % 3 ? app.owner.post(restore!) : interrupted(`restore ${round}`, took.restore, restore!));
    expect(everythingIn(path)).toEqual(before);
  }
  expect(readFileSync(join(shop, 'src/app.js'), 'utf8')).toBe('uncommitted\n');
  expect(git(shop, 'worktree', 'list').split('\n')).toHaveLength(KILLS + 3);
  git(shop, 'fsck', '--strict', '--no-dangling');
});
