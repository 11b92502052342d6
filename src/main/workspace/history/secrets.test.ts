import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { driver, filesWith, found, openTerminal } from '@test/support/history/recorded';
import { endDurables } from '@test/support/machines/leftovers';
import { startTandem } from '@test/support/tandem';
import { COMMAND_CHARS, storedText } from './stored-text';

// In parts, so that this file can be pushed.
const RANDOM = 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hL3nR6';
const TOKEN = `ghp_${RANDOM}`;
const withPassword = (scheme: string, password: string) => `${scheme}://bob:${password}@db.corp.net`;

test.each<[string, (secret: string) => string, string]>([
  ['a token, each time', (secret) => `export T=${secret}; echo "${secret}"`, TOKEN],
  ["a URL's password", (secret) => `git clone ${withPassword('https', secret)}/a.git a`, 's3cr3tPw9'],
  ["a database's password", (secret) => `psql "${withPassword('postgres', secret)}/a" -l`, 's3cr3tPw9'],
  ['a key that is named once', (secret) => `AWS_SECRET_ACCESS_KEY=${secret} a ${secret}`, `${RANDOM}xY9z`],
  [
    'a key that two rules find',
    (secret) => `a --key ${secret} b`,
    `sk-ant-api03-${RANDOM.repeat(3).slice(0, 93)}AA`,
  ],
])('%s is masked, and the rest is kept', (_name, command, secret) => {
  expect(storedText(command(secret))).toEqual({
    command: command('[masked]'),
    masked: true,
    truncated: false,
  });
});

test.each(['ssh git@github.com', 'curl "https://$USER:$PASS@host.org"', 'echo [masked]'])(
  '%s is kept whole',
  (command) => expect(storedText(command)).toEqual({ command, masked: false, truncated: false }),
);

test('a secret across the cut of a long command is masked', () => {
  const start = ' '.repeat(COMMAND_CHARS - 30);
  expect(storedText(`${start}${TOKEN} more`)).toEqual({
    command: `${start}[masked]`,
    masked: true,
    truncated: true,
  });
});

test('once its pane has closed, a secret is in no file, and its command is marked', async () => {
  const { tandem, pane, run, stored } = await openTerminal();
  await run(`export TOKEN=${TOKEN}`);
  tandem.shell(pane).output.save();
  expect(await stored()).toMatchObject([{ command: 'export TOKEN=[masked]', masked: true }]);
  expect(await found(tandem, { query: RANDOM })).toEqual([]);
  expect((await tandem.owner.post(`shells/${pane}/command-text`)).command).toBe(`export TOKEN=${TOKEN}`);
  await tandem.owner.delete(`panes/${pane}`);
  await expect.poll(() => filesWith(tandem, RANDOM)).toEqual([]);
});

test('a command that outlasts a restart in a durable shell is offered whole or not at all', async () => {
  const tandem = await startTandem();
  onTestFinished(async () => {
    await tandem.stop();
    endDurables(join(tandem.dataFolder, 'durable'));
  });
  const pane = await tandem.openPane({ durable: true });
  const { prompt, stored } = driver(tandem, pane);
  const command = `TOKEN=${TOKEN} cat`;
  const record = () => tandem.services.panes.get(pane).record;
  const copied = async () => (await tandem.owner.post(`shells/${pane}/command-text`)).command;
  await prompt();
  await tandem.type(pane, `${command}\r`);
  await expect.poll(() => record().running).toBe(command);
  await tandem.restart();
  expect(await copied()).toBe(command);

  // As after a crash that came before the pane had noted its command.
  tandem.services.store.database.closing.on(() =>
    tandem.services.store.database.run('UPDATE blocks SET running = NULL'),
  );
  await tandem.restart();
  expect(await copied()).toBe(' ');
  await expect.poll(() => tandem.shell(pane).durability!.late).toBe(false);
  await tandem.services.tracker.refresh(tandem.services.panes.get(pane));
  expect(record().running).toBeNull();
  await tandem.type(pane, '\x04');
  await expect.poll(stored).toMatchObject([{ command: 'TOKEN=[masked] cat', masked: true, exit_code: 0 }]);
});
