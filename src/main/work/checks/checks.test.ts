import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isAlive } from '@test/support/children';
import { pairDevice } from '@test/support/client';
import { SEEDS } from '@test/support/fuzz';
import { startProject, textOf } from '@test/support/repository/project';
import { commit, git, makeRepository, write } from '@test/support/repository/repository';
import { until } from '@test/support/wait';
import { CHECKS_AT_ONCE } from './checks';

/** It leaves its pid, and then waits until the test lets it go. */
const HELD = 'echo $$ > ~/pid; until rm ~/go 2>/dev/null; do sleep 0.01; done';

async function startChecked(checks: Record<string, string>) {
  const project = await startProject({ checks });
  const { tandem } = project;
  const worktree = await project.open();
  await project.answer();
  await project.settled(worktree.id);
  const run = async (id = worktree.id) => (await tandem.owner.post(`worktrees/${id}/checks`)).checks;
  return {
    ...project,
    ...worktree,
    run,
    state: async () => (await project.all())[0]!.checks[0]!.state,
    /** Runs a `HELD` check, and `meanwhile` in the middle of it. */
    around: async (meanwhile: () => unknown) => {
      rmSync(join(tandem.home, 'pid'), { force: true });
      const running = run();
      await until(() => textOf(tandem.home, 'pid'), Boolean);
      await meanwhile();
      write(tandem.home, 'go');
      return (await running)[0]!;
    },
  };
}

test('a result has its output, holds across a commit and a restart, and returns when an edit is undone', async () => {
  const { tandem, repository, id, path, port, run, state } = await startChecked({
    test: 'echo "on $TANDEM_PORT"; test -e ready',
  });
  expect(await run()).toMatchObject([{ name: 'test', state: 'failed', exit_code: 1 }]);
  expect((await tandem.owner.get(`worktrees/${id}/checks/test/output`)).text).toBe(`on ${port}\n`);
  write(path, 'ready');
  const untouched = () => [
    git(path, 'count-objects'),
    git(path, 'for-each-ref'),
    git(path, 'ls-files', '-s'),
  ];
  const before = untouched();
  expect(await run()).toMatchObject([{ state: 'passed', exit_code: 0 }]);
  expect(untouched()).toEqual(before);

  commit(path, 'ready');
  write(path, 'node_modules/ignored');
  await tandem.restart();
  expect(await state()).toBe('passed');
  write(path, 'ready', 'edited');
  // What pages are sent follows by itself, with nobody asking.
  const { work, worktreeRecords } = tandem.services;
  await until(
    () => work.summaryOf(worktreeRecords.get(id)).checks[0]!.state,
    (found) => found === 'stale',
  );
  write(path, 'ready');
  expect(await state()).toBe('passed');
  expect(git(repository, 'status', '--short')).toBe('');
});

const NAMES = ['src/app.js', 'new', 'deep/er/file', 'é \n"odd', 'library/src/app.js', 'library/new'];
const pick = fc.constantFrom(...NAMES);
/** Each is a change that git's own status can miss, or one that leaves the files as they were. */
const EDITS: Record<string, (top: string, name: string, text: string) => void> = {
  write,
  remove: (top, name) => rmSync(join(top, name), { force: true }),
  sameTime(top, name, text) {
    const before = statSync(join(top, name), { throwIfNoEntry: false });
    write(top, name, text);
    if (before) utimesSync(join(top, name), before.atime, before.mtime);
  },
  executable: (top, name) => existsSync(join(top, name)) && chmodSync(join(top, name), 0o755),
  rename: (top, name) => existsSync(join(top, name)) && renameSync(join(top, name), join(top, 'moved')),
  link(top, _name, text) {
    rmSync(join(top, 'link'), { force: true });
    symlinkSync(text, join(top, 'link'));
  },
  hide: (top) => git(top, 'update-index', '--assume-unchanged', 'src/app.js'),
  ignored: (top, _name, text) => write(top, 'node_modules/file', text),
};
const edit = fc.tuple(fc.constantFrom(...Object.keys(EDITS)), pick, fc.constantFrom('text\n', 'next\n'));

function filesIn(top: string): string {
  const entries = readdirSync(top, { recursive: true, withFileTypes: true });
  const named = entries.map((entry) => ({ entry, path: join(entry.parentPath, entry.name) }));
  return named
    .filter(({ entry, path }) => !entry.isDirectory() && !/\/(\.git|node_modules)(\/|$)/.test(path))
    .map(({ entry, path }) =>
      entry.isFile() ? `${path} ${statSync(path).mode} ${readFileSync(path, 'utf8')}` : readlinkSync(path),
    )
    .sort()
    .join('\0');
}

test.for(SEEDS)('a check has passed only for the files that it ran on (seed %i)', async (seed) => {
  const { path, around, state } = await startChecked({ test: HELD });
  makeRepository(join(path, 'library'));
  git(path, 'add', 'library');
  const step = fc.record({
    before: fc.array(edit, { maxLength: 2 }),
    during: fc.option(fc.array(edit, { maxLength: 2 }), { freq: 2 }),
  });
  const seen = new Set<string>();
  let ranOn: string | undefined;
  for (const { before, during } of await fc.sample(fc.noBias(step), { seed, numRuns: 50 })) {
    for (const [kind, name, text] of before) EDITS[kind]!(path, name, text);
    if (during) {
      const states = new Set([filesIn(path)]);
      await around(() => {
        for (const [kind, name, text] of during) states.add((EDITS[kind]!(path, name, text), filesIn(path)));
      });
      ranOn = states.size === 1 ? filesIn(path) : undefined;
    }
    const found = await state();
    seen.add(found);
    if (found === 'passed') expect(filesIn(path)).toBe(ranOn);
    if (during?.length === 0) expect(found).toBe('passed');
  }
  expect([...seen]).toEqual(expect.arrayContaining(['passed', 'stale']));
});

test('a file that was changed and put back, or came and went, while a check ran makes it prove nothing', async () => {
  const { path, around } = await startChecked({ test: HELD });
  expect(
    await around(() => ['edited', 'text\n'].map((text) => write(path, 'src/app.js', text))),
  ).toMatchObject({
    state: 'stale',
    note: expect.stringContaining('Files changed while it ran (src/app.js)'),
  });
  const passing = (name: string) => () => (write(path, name), rmSync(join(path, name)));
  expect((await around(passing('src/stub.js'))).state).toBe('stale');
  expect((await around(passing('.env'))).state).toBe('passed');
});

test('a changed command is stale and is asked about, and one that is stopped or cut short has no result', async () => {
  const { tandem, id, path, run, answer, state } = await startChecked({ test: 'true' });
  await run();
  write(path, 'tandem.json', JSON.stringify({ checks: { test: HELD } }));
  expect(await state()).toBe('stale');
  const [denied] = await Promise.all([tandem.owner.send('POST', `worktrees/${id}/checks`), answer(false)]);
  expect(denied.status).toBe(403);
  expect(textOf(tandem.home, 'pid')).toBeUndefined();

  const running = run();
  await answer();
  const pid = Number(await until(() => textOf(tandem.home, 'pid'), Boolean));
  expect(await state()).toBe('running');
  await tandem.owner.delete(`worktrees/${id}/checks`);
  expect(await running).toMatchObject([{ state: 'not_run' }]);
  expect(isAlive(pid)).toBe(false);
});

test('no more run at once than the machine can bear', async () => {
  const { tandem, id, open, settled, run, all } = await startChecked({
    test: 'echo >> ~/running; until [ -e ~/go ]; do sleep 0.01; done',
  });
  const ids = [id];
  while (ids.length <= CHECKS_AT_ONCE) ids.push((await settled((await open()).id)).id);
  const results = Promise.all(ids.map((one) => run(one)));
  await until(all, (found) => found.some(({ checks }) => checks[0]!.note?.includes("another worktree's")));
  await until(
    () => textOf(tandem.home, 'running'),
    (text) => text?.length === CHECKS_AT_ONCE,
  );
  write(tandem.home, 'go');
  expect((await results).flat().map(({ state }) => state)).toEqual(ids.map(() => 'passed'));
});

test("output is for the worktree's own agent, and for a phone unless its panes are private", async () => {
  const { tandem, id, pane, run } = await startChecked({ test: 'echo said' });
  await run();
  const phone = (await pairDevice(tandem.owner)).client;
  const callers = [tandem.agent(pane), tandem.agent(await tandem.openPane()), phone];
  const statuses = () =>
    Promise.all(
      callers.map(async (one) => (await one.send('GET', `worktrees/${id}/checks/test/output`)).status),
    );
  expect(await statuses()).toEqual([200, 404, 200]);
  await tandem.owner.patch(`panes/${pane}`, { private: true });
  expect(await statuses()).toEqual([200, 404, 404]);
  expect(await tandem.owner.send('POST', `worktrees/${id}/checks`, { names: ['lint'] })).toMatchObject({
    status: 404,
    body: { error: expect.stringContaining('has no check "lint"') },
  });
});
