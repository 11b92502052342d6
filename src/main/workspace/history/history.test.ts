import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { pairDevice } from '@test/support/client';
import { addTerminal, driver, filesWith, found, openTerminal } from '@test/support/history/recorded';
import { startTandem } from '@test/support/tandem';
import { openStore } from '../../storage/database/store';
import { COMMAND_CHARS } from './stored-text';

test.each(['bash', 'zsh', 'fish', 'dash', 'pwsh'])(
  '%s: commands are stored with who, where and how they ended, but not after a space',
  async (program) => {
    const tandem = await startTandem({ settings: { 'shell.program': program } });
    writeFileSync(join(tandem.home, '.zshrc'), '');
    const { pane, run, stored } = await addTerminal(tandem);
    for (const line of ['cd /', ' echo unlisted', "sh -c 'exit 3'", 'echo héllo']) await run(line);
    const common = {
      by: 'human',
      running: false,
      started_ms: expect.any(Number),
      duration_ms: expect.any(Number),
    };
    expect(await stored()).toMatchObject([
      { ...common, command: 'cd /', cwd: tandem.home, exit_code: 0 },
      { ...common, command: "sh -c 'exit 3'", cwd: '/', exit_code: 3 },
      { ...common, command: 'echo héllo', cwd: '/', exit_code: 0 },
    ]);
    expect((await tandem.owner.get(`shells/${pane}/commands?last=1`)).commands).toMatchObject([
      { command: 'echo héllo' },
    ]);
    expect(await tandem.owner.post(`shells/${pane}/command-text`)).toEqual({
      command: 'echo héllo',
      output: 'héllo',
      truncated: false,
    });
  },
);

test('a device and an agent are named, and the filters tell them apart', async () => {
  const tandem = await startTandem();
  const { shell, ptyshell } = await tandem.openShared();
  const { run, stored } = driver(tandem, shell);
  const ended = (count: number) =>
    expect.poll(async () => (await stored()).filter(({ running }) => !running)).toHaveLength(count);
  await ptyshell('input', { text: 'false agent\r' });
  await ended(1);
  await ptyshell('stop');
  const { client } = await pairDevice(tandem.owner, 'type');
  await client.post(`/agentmux/viewer/terminals/${shell}/input`, { text: 'true phone\r' });
  await ended(2);
  await run('false desk');

  expect((await stored()).map(({ by, device_name }) => [by, device_name])).toEqual([
    ['agent', null],
    ['device', 'A phone (type)'],
    ['human', null],
  ]);
  expect(await found(tandem, { by: 'person' })).toEqual(['false desk', 'true phone']);
  expect(await found(tandem, { by: 'agent' })).toEqual(['false agent']);
  expect(await found(tandem, { failed: true })).toEqual(['false desk', 'false agent']);
  const page = await tandem.owner.post('history/search', { limit: 2 });
  expect(await tandem.owner.post('history/search', { limit: 2, before: page.next })).toMatchObject({
    commands: [{ command: 'false agent' }],
    next: null,
  });
});

test('a command is on disk while it runs, unasked, with no exit code', async () => {
  const { tandem, pane, stored } = await openTerminal();
  await tandem.type(pane, 'cat\r');
  const onDisk = openStore(join(tandem.dataFolder, 'tandem.db'));
  onTestFinished(() => onDisk.database.close());
  const unknown = { command: 'cat', exit_code: null, duration_ms: null };
  await expect.poll(() => onDisk.history.ofShell(pane)).toMatchObject([unknown]);
  expect(await stored()).toMatchObject([{ ...unknown, running: true }]);
});

test('history outlives its pane and a restart', async () => {
  const { tandem, pane, run } = await openTerminal();
  await run('echo first');
  await tandem.owner.delete(`panes/${pane}`);
  await tandem.restart();
  await (await addTerminal(tandem)).run('echo second');
  expect(await found(tandem)).toEqual(['echo second', 'echo first']);
});

test('a very long command is stored in part, and says so', async () => {
  const { run, stored } = await openTerminal();
  const command = `: ${'x'.repeat(COMMAND_CHARS)}`;
  await run(`\x1b[200~${command}\x1b[201~`);
  expect(await stored()).toMatchObject([{ command: command.slice(0, COMMAND_CHARS), truncated: true }]);
});

test('nothing is stored while history is off', async () => {
  const { tandem, run } = await openTerminal({ settings: { 'history.enabled': false } });
  await run('echo off');
  expect(await found(tandem)).toEqual([]);
});

test('while the database refuses writes, commands run and are found, and they are stored afterwards', async () => {
  const { tandem, run, stored } = await openTerminal();
  await run('echo before');
  await stored();
  const other = new Sqlite(join(tandem.dataFolder, 'tandem.db')).exec('BEGIN IMMEDIATE');
  await run('echo during');
  await run('false');
  expect(await found(tandem, { query: 'ECHO' })).toEqual(['echo during', 'echo before']);
  expect(await found(tandem, { failed: true })).toEqual(['false']);
  expect(tandem.rows('SELECT id FROM commands')).toHaveLength(1);
  other.close();
  await expect.poll(() => tandem.rows('SELECT id FROM commands')).toHaveLength(3);
});

test('a command that was running when the history was cleared does not come back at its end', async () => {
  const { tandem, pane, run, stored, prompt } = await openTerminal();
  await run('echo old');
  await tandem.type(pane, 'head -n 1\r');
  await expect.poll(stored).toHaveLength(2);
  await tandem.owner.delete('history');
  await tandem.type(pane, '\r');
  await prompt();
  await run('echo new');
  expect(await found(tandem)).toEqual(['echo new']);
});

test('cleared commands leave the file and the WAL', async () => {
  const { tandem, run, stored } = await openTerminal();
  await run('true');
  // Stored directly, because a typed command is in its shell's log too.
  const [template] = await stored();
  tandem.services.store.history.write([{ ...template!, id: 1000, command: '秘密鍵' }]);
  expect(filesWith(tandem, '秘密鍵')).not.toEqual([]);
  await tandem.owner.delete('history');
  expect(filesWith(tandem, '密鍵')).toEqual([]);
});
