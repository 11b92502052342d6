import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { pairDevice } from '@test/support/client';
import { FeedReader } from '@test/support/feed-reader';
import { addTerminal, driver, filesWith, found, openTerminal } from '@test/support/history/recorded';
import { PROMPT, startTandem, type TestTandem } from '@test/support/tandem';

const SECRET = 'hunter2-xyzzy';

const erase = (tandem: TestTandem, shell: string) => tandem.owner.post(`shells/${shell}/erase`);

async function everything(tandem: TestTandem, shell: string): Promise<string> {
  return (await tandem.owner.get(`shells/${shell}/screen?scrollback=5000`)).lines.join('\n').trimEnd();
}

test('erased output is in no file, before or after a restart, and other panes keep theirs', async () => {
  const { tandem, pane, run } = await openTerminal();
  const other = await addTerminal(tandem);
  await other.run('echo kept');
  await run(`printf '\\e]2;${SECRET}\\a\\e[22t'; yes ${SECRET} | head -n 20000`);
  tandem.shell(pane).output.save();
  await run(`echo ${SECRET}`);
  // A command that is not in the log too.
  const [template] = await other.stored();
  tandem.services.store.history.write([
    { ...template!, id: 1000, block_id: pane, shell_id: pane, command: '秘密鍵' },
  ]);
  expect(filesWith(tandem, SECRET)).not.toEqual([]);
  const { end } = tandem.shell(pane).output.log;

  await erase(tandem, pane);
  expect([...filesWith(tandem, SECRET), ...filesWith(tandem, '密鍵')]).toEqual([]);
  expect(await everything(tandem, pane)).toBe('$');
  expect(await found(tandem)).toEqual(['echo kept']);

  await tandem.restart();
  await tandem.shows(pane, /restored ──\n\$$/);
  expect(await everything(tandem, pane)).toBe('$\n── restored ──\n$');
  expect(tandem.shell(pane).output.log.start).toBeGreaterThan(end);
  expect(await everything(tandem, other.pane)).toContain('kept');
  expect(filesWith(tandem, SECRET)).toEqual([]);
});

test('erasing names a damaged database that was set aside, until that is deleted', async () => {
  const { tandem, pane } = await openTerminal();
  const name = 'tandem.db.damaged-2026-01-02T03-04-05.678Z';
  const notices = () => tandem.services.notices.all.map(({ text }) => text);
  const files = [name, `${name}-wal`];
  for (const file of files) writeFileSync(join(tandem.dataFolder, file), SECRET);
  await erase(tandem, pane);
  expect(notices()).toEqual([expect.stringContaining(`may still be in ${name} and ${name}-wal`)]);
  for (const file of files) rmSync(join(tandem.dataFolder, file));
  await expect.poll(notices).toEqual([]);
});

test('read says truncated, and open and resumed feeds start again from a snapshot', async () => {
  const tandem = await startTandem();
  const { shell, ptyshell } = await tandem.openShared();
  const { run } = driver(tandem, shell);
  const { client: phone } = await pairDevice(tandem.owner);
  const path = `/agentmux/viewer/terminals/${shell}/feed`;
  const open = await FeedReader.open(phone, path);
  await run(`echo ${SECRET}`);
  await open.carries(SECRET);
  const { end } = await ptyshell('read');

  await erase(tandem, shell);
  const read = await ptyshell('read');
  expect(read).toMatchObject({ content: '', truncated: true });
  expect(read.end).toBeGreaterThan(end);
  const resumed = await FeedReader.open(phone, path, { 'Last-Event-ID': String(end) });
  const raw = await FeedReader.open(phone, `${path}?raw=1`);
  await run('echo af""ter');
  for (const feed of [open, resumed, raw]) {
    await feed.carries('after');
    expect(feed.bytes.toString()).not.toMatch(/hunter2|\0/);
    feed.close();
  }
  expect(resumed.events.slice(0, 2).map(({ type }) => type)).toEqual(['reset', 'snapshot']);
  expect(await ptyshell('read', { since: read.end })).toMatchObject({ truncated: false });
});

test.each(['bash', 'zsh', 'fish', 'dash', 'pwsh'])(
  '%s: the prompt and its draft go on working',
  async (program) => {
    const tandem = await startTandem({ settings: { 'shell.program': program } });
    writeFileSync(join(tandem.home, '.zshrc'), '');
    const { pane, run, stored } = await addTerminal(tandem);
    await run('seq 40');
    await run(`printf ${SECRET}`);
    await tandem.type(pane, 'echo dra');
    await tandem.shows(pane, 'echo dra');
    await erase(tandem, pane);
    expect(await everything(tandem, pane)).toMatch(/^\n*.+ echo dra$/);
    expect(filesWith(tandem, SECRET)).toEqual([]);
    // Apart from the Enter, so that the line editor redraws its line.
    await tandem.type(pane, 'ft');
    await tandem.shows(pane, 'echo draft');
    await run('');
    expect(await everything(tandem, pane)).toMatch(/^\n*.*\S echo draft\ndraft\n.+$/);
    expect(await stored()).toMatchObject([{ command: 'echo draft', exit_code: 0 }]);
  },
);

test('a full-screen program keeps its modes, and nothing is under it when it ends', async () => {
  const { tandem, pane, run } = await openTerminal();
  await run(`yes ${SECRET} | head -n 100`);
  const enter = String.raw`\e[?1049h\e[?1h\e[?1002h\e[>1u\e[3;10r\e[5;1H`;
  await tandem.type(pane, `printf '${enter}${SECRET}'; read -s; printf '\\e[?1049l'\r`);
  await tandem.shows(pane, new RegExp(`^\\n+${SECRET}$`));
  const { screen } = tandem.shell(pane).output;
  const before = { modes: screen.modes, cursor: screen.text().cursor };

  await erase(tandem, pane);
  expect({ modes: screen.modes, cursor: screen.text().cursor }).toEqual(before);
  expect(screen.snapshot().toString()).toMatch(/\[3;10r.*\[\?1002h/);
  expect(filesWith(tandem, SECRET)).toEqual([]);
  await tandem.type(pane, '\r');
  await tandem.shows(pane, PROMPT);
  expect((await everything(tandem, pane)).trim()).toBe('$');
  expect(await found(tandem)).toEqual([]);
});

test("a drawer's earlier shells lose their commands too, and the pane's terminal keeps its own", async () => {
  const { tandem, pane, run } = await openTerminal();
  await run('echo own');
  const claim = async () => (await tandem.owner.post(`panes/${pane}/drawer`)).shell_id;
  await driver(tandem, await claim()).run(`echo ${SECRET}`);
  await tandem.restart();
  await erase(tandem, await claim());
  expect(await found(tandem)).toEqual(['echo own']);
  expect(filesWith(tandem, SECRET)).toEqual([]);
});

test('when the database refuses, erasing says so, and is finished once it can be', async () => {
  const { tandem, pane, run } = await openTerminal();
  await run(`echo ${SECRET}`);
  tandem.shell(pane).output.save();
  const other = new Sqlite(join(tandem.dataFolder, 'tandem.db')).exec('BEGIN IMMEDIATE');
  expect(await tandem.owner.send('POST', `shells/${pane}/erase`)).toMatchObject({
    status: 500,
    body: { error: expect.stringContaining('still in the database') },
  });
  await run('echo later');
  expect(await everything(tandem, pane)).toBe('$ echo later\nlater\n$');
  other.close();
  await tandem.stop();
  expect(filesWith(tandem, SECRET)).toEqual([]);
});

test("a notification's text is erased, and the pane still needs the person", async () => {
  const { tandem, pane, run } = await openTerminal();
  await run(`printf '\\e]9;${SECRET}\\a'`);
  const shown = () => tandem.services.state().panes[pane];
  expect(shown()).toMatchObject({ status: 'needs_input', statusMessage: SECRET });
  await erase(tandem, pane);
  expect(shown()?.status).toBe('needs_input');
  expect(JSON.stringify(tandem.services.state())).not.toContain(SECRET);
});

test.each([
  ['with hooks', true],
  ['without hooks', false],
])(
  'a command that is running in a shell %s is not stored again after it was erased',
  async (_name, hooks) => {
    const tandem = await startTandem({ settings: { 'shell.integration': hooks } });
    const pane = await tandem.openPane();
    await tandem.shows(pane, PROMPT);
    const running = async () => {
      const { panes, tracker } = tandem.services;
      await tracker.refresh(panes.get(pane));
      return panes.get(pane).record.running;
    };
    await tandem.type(pane, `grep ${SECRET}\r`);
    await expect
      .poll(() =>
        running().then(() => tandem.services.tracker.foregroundOf(tandem.services.panes.get(pane))?.name),
      )
      .toBe('grep');
    await erase(tandem, pane);
    expect(await running()).toBeNull();
    expect(JSON.stringify(await tandem.owner.send('POST', `shells/${pane}/command-text`))).not.toContain(
      SECRET,
    );
    expect(filesWith(tandem, SECRET)).toEqual([]);
  },
);

test('erasing a reopened pane takes what it ran and showed before it was closed', async () => {
  const { tandem, pane, run, prompt } = await openTerminal();
  const claim = async () => (await tandem.owner.post(`panes/${pane}/drawer`)).shell_id;
  await run(`export UNNAMED=${SECRET}`);
  await driver(tandem, await claim()).run(`echo ${SECRET}`);
  await tandem.owner.delete(`panes/${pane}`);
  await tandem.owner.post('panes/reopen');
  await prompt();
  await erase(tandem, pane);
  expect(await found(tandem)).toEqual([`echo ${SECRET}`]);
  await erase(tandem, await claim());
  expect(await found(tandem)).toEqual([]);
  expect(filesWith(tandem, SECRET)).toEqual([]);

  await tandem.owner.delete(`panes/${pane}`);
  await tandem.owner.post('panes/reopen');
  await prompt();
  for (const shell of [pane, await claim()]) expect(await everything(tandem, shell)).not.toContain(SECRET);
});
