import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sharedOn, withBox } from '@test/support/machines/on-box';
import { openShared } from '@test/support/sharing/shared';
import { QuietClock } from '../shells/quiet-clock';

const node = (code: string) => `node -e '${code}'`;
const python = (code: string) => `python3 -c '${code}'`;
const RAW = 'process.stdin.setRawMode(true).on("data", () => process.exit());';
const PAUSE = 'setTimeout(() => process.exit(), 1200)';

const PROGRESS: [string, string][] = [
  ['a build under npm', 'npm run -s build'],
  ['a half line with a colon', node(`process.stdout.write("Building: "); ${PAUSE}`)],
  [
    'a wait in select',
    python('import select; print("Step [2/9]", end="", flush=True); select.select([], [], [], 1.2)'),
  ],
  [
    'a dev server that listens for lines',
    node(`console.log("press h + enter to show help"); process.stdin.resume(); ${PAUSE}`),
  ],
  ['a full screen that reads nothing', 'tput smcup; echo working; sleep 1.2; tput rmcup'],
  ['a build on a terminal of its own', `script -qec 'printf "Linking (release)"; sleep 1.2' /dev/null`],
];

const QUESTIONS: [string, string][] = [
  ['a read with a time limit', 'echo Bucket; read -t 60 x'],
  ['a menu whose cursor rests on an empty line', node(`console.log("Pick one\\n> a\\n  b"); ${RAW}`)],
  ['a menu that has printed nothing', node(RAW)],
  [
    'a question in select',
    python('import select; print("Name: ", end="", flush=True); select.select([0], [], []); input()'),
  ],
  [
    'a question in poll',
    python('import select; p = select.poll(); p.register(0, 1); print("Go on?"); p.poll(); input()'),
  ],
];

const PACKAGE = JSON.stringify({ scripts: { build: "printf 'Bundling (1/2)'; sleep 1.2" } });
const PATH = `export PATH='${process.env.PATH}' npm_config_update_notifier=false`;

async function here() {
  const { run, call, wait } = await openShared('bash', PATH, { files: { 'package.json': PACKAGE } });
  return { run, answer: () => call('input', { text: 'x\r' }).then(() => wait('done')) };
}

async function onHost() {
  const { run, call, shell: shell_id } = await sharedOn(await withBox());
  await run(`${PATH}; cat >package.json <<'END'\n${PACKAGE}\nEND`);
  return {
    run,
    answer: () =>
      call('input', { shell_id, text: 'x\r' }).then(() => call('wait', { shell_id, until: 'done' })),
  };
}

const PLACES = Object.entries({ here, 'on an SSH host': onHost });

test.each(PLACES)('%s, progress is no question', async (_, open) => {
  const { run } = await open();
  for (const [name, command] of PROGRESS)
    expect(await run(command), name).toMatchObject({ state: 'done', exit_code: 0 });
});

test.each(PLACES)('%s, what waits for keys is a question wherever its cursor is', async (_, open) => {
  const { run, answer } = await open();
  for (const [name, command] of QUESTIONS) {
    expect(await run(command), name).toMatchObject({ state: 'needs_input' });
    expect(await answer(), name).toMatchObject({ state: 'done', exit_code: 0 });
  }
});

test('a test runner that takes keys while it works is no question, and one amid a job’s noise is', async () => {
  const { run, answer } = await here();
  const counts =
    'setInterval(() => console.log("a.test.ts 0/1"), 700); setTimeout(() => process.exit(), 1600)';
  expect(await run(node(`${RAW} ${counts}`))).toMatchObject({ state: 'done' });
  await run('while sleep 0.05; do echo noise; done &');
  expect(await run('read -p "Name: " x; kill %1')).toMatchObject({ state: 'needs_input' });
  expect(await answer()).toMatchObject({ state: 'done', exit_code: 0 });
});

test('a download that pauses is no question', async () => {
  const server = createServer((_, response) => {
    response.writeHead(200, { 'content-length': 2 }).write('a');
    setTimeout(() => response.end('b'), 900);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { run } = await openShared('bash');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  expect(await run(`curl -# -o /dev/null ${url}`)).toMatchObject({ state: 'done', exit_code: 0 });
});

test("a full-screen program's result has what was printed before it", async () => {
  const { run } = await openShared('bash');
  expect(await run('echo first; seq 500 | less')).toMatchObject({
    output: expect.stringMatching(/^first\n1\n2\n/),
  });
});

test('time that the machine slept is not quiet', () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const stayAwake = (ticks: number) => {
    for (let tick = 0; tick < ticks; tick++) {
      now += 100;
      vi.advanceTimersByTime(100);
    }
  };
  const quietClock = new QuietClock();
  quietClock.stir();
  stayAwake(2);
  now += 3_600_000;
  expect(quietClock.ms).toBe(0);
  stayAwake(30);
  expect([quietClock.ms, vi.getTimerCount()]).toEqual([3000, 0]);
});
