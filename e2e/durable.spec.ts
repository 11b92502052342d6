import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { isAlive } from '../test/support/children';
import { endDurables } from '../test/support/machines/leftovers';
import { BOX, startSshd } from '../test/support/machines/sshd';
import { until } from '../test/support/wait';
import { expect, test } from './support/fixtures';
import { story } from './support/story';

const COUNTER = `sh -c 'echo $$ >pid; i=0; until [ -e stop ]; do i=$((i+1)); echo n$i; echo >>count; sleep 0.03; done; echo last$i'\r`;
const sizeOf = (path: string) => (existsSync(path) ? readFileSync(path).length : 0);

test.describe('after kill -9, durable panes', () => {
  const scene = story(async ({ app, later }) => {
    const sshd = await startSshd();
    const squatter = createServer((socket) => socket.destroy());
    later(sshd.stop);
    later(() => endDurables(join(app.dataFolder, 'durable')));
    later(() => squatter.close());
    app.writeSettings({ ...sshd.settings, 'shell.durable': true });
    await app.launch();
    const editor = await app.focusedShell();
    const type = (pane: string, text: string) => app.owner.post(`shells/${pane}/keys`, { text });
    const counters = [];
    const open = async (connection: string, cwd: string) =>
      (await app.owner.post('panes', { view: 'term', connection, cwd })).block_id;
    const inDrawer = join(app.home, 'drawer');
    mkdirSync(inDrawer);
    const { block_id: talk } = await app.owner.post('panes', { view: 'agent', durable: true, cwd: inDrawer });
    for (const [pane, home] of [
      [await open('local', app.home), app.home],
      [await open(BOX, sshd.home), sshd.home],
      [(await app.owner.post(`panes/${talk}/drawer`, {})).shell_id, inDrawer],
    ] as const) {
      await app.shows(pane, /\$$/);
      await type(pane, COUNTER);
      await app.shows(pane, /^n\d+$/m);
      counters.push({ pane, home, pid: Number(readFileSync(join(home, 'pid'), 'utf8')) });
    }
    await type(editor, 'vim -u NONE -N -n -i NONE\r');
    await app.shows(editor, 'Vi IMproved');
    await type(editor, 'ifirst line\rsecond');
    const drawn = await app.shows(editor, /^first line\nsecond\n(~\n)+-- INSERT --$/);

    return { app, squatter, editor, drawn, type, counters };
  });

  test('go on running while Tandem is gone', async () => {
    const { app, counters } = scene();

    await app.end('SIGKILL');
    for (const { home } of counters) {
      const before = sizeOf(join(home, 'count'));
      await until(
        () => sizeOf(join(home, 'count')),
        (count) => count > before + 10,
      );
    }
  });

  test('show vim as it was', async () => {
    const { app, squatter, editor, drawn } = scene();
    const { port } = new URL(app.owner.origin);
    // So that the address which the shells were given is wrong.
    await once(squatter.listen(Number(port), '127.0.0.1'), 'listening');
    await app.launch();

    await app.shows(editor, drawn);
    await expect(app.drawn(editor)).toContainText(/first line\s*second[~\s]+-- INSERT --/);
  });

  test('reach Tandem at its new address', async () => {
    const { app, editor, type } = scene();
    await type(editor, '\x1b:q!\r');
    await app.shows(editor, /\n\$$/);
    await type(editor, 'tandem notify --status done; echo "told: $?"\r');
    await app.shows(editor, 'told: 0');
  });

  test('have the same processes and every line, here, over SSH and in a drawer', async () => {
    const { app, counters } = scene();
    for (const { pane, home, pid } of counters) {
      expect(isAlive(pid)).toBe(true);
      writeFileSync(join(home, 'stop'), '');
      const last = Number(/\nlast(\d+)/.exec(await app.shows(pane, /\nlast\d+\n/))![1]);
      const { lines } = await app.owner.get(`shells/${pane}/screen?scrollback=5000`);
      expect(lines.filter((line) => /^n\d+$/.test(line))).toEqual(
        Array.from({ length: last }, (_, index) => `n${index + 1}`),
      );
    }
  });
});

// A tmux server that held one of Chromium's pipes would keep the window blank for as long as it lived.
test("a program that the app starts holds none of the app's descriptors", async ({ app }) => {
  const job = { agent_block_id: await app.focusedShell() };
  const { shell_id } = await app.owner.post('shell/create', { ...job, cmd: 'ls -l /proc/$$/fd; true' });
  const { output } = await app.owner.post('shell/wait', { ...job, shell_id, until: 'exit' });
  const held = [...output.matchAll(/ (\d+) -> (.*)/g)].filter(([, , target]) => target !== '/dev/null');
  expect(held.map(([, number]) => number)).toEqual(['1', '2']);
});
