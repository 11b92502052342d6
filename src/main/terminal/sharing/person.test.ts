// The person comes first: their typing, their draft, their Take over and their passwords.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TYPING_MS } from '@shared/limits';
import { stopClock } from '@test/support/clock';
import { FeedReader } from '@test/support/feed-reader';
import { openShared, type Shared } from '@test/support/sharing/shared';
import { until } from '@test/support/wait';

/** What `run` says once the person's last key is long enough ago. */
const afterPause = ({ run }: Shared, command: string) =>
  until(
    () => run(command),
    ({ state }) => state !== 'human_typing',
  );

test.each(['bash', 'zsh', 'fish', 'dash', 'pwsh'] as const)(
  'a draft in %s is refused, left intact, and no obstacle once rubbed out',
  async (kind) => {
    const shared = await openShared(kind);
    const { tandem, shell, call, wait, screen, state } = shared;
    await wait('ready');
    await tandem.type(shell, 'echo mine');
    expect(await afterPause(shared, 'pwd')).toMatchObject({ state: 'draft', output: '' });
    expect(await call('input', { text: 'x' })).toMatchObject({ written: false, reason: 'draft' });
    expect(await wait('ready', { timeout_ms: 200 })).toMatchObject({ state: 'draft' });
    await expect.poll(screen).toBe('$ echo mine');
    expect(state()).toMatchObject({ status: 'needs_input', sharing: { agentKeptWaiting: 'draft' } });

    await tandem.type(shell, '\x7f'.repeat('echo mine'.length));
    expect(await afterPause(shared, 'echo yours')).toMatchObject({ state: 'done', output: 'yours' });
    expect(state()).toMatchObject({ status: 'idle', sharing: { agentKeptWaiting: null } });
  },
);

test.each([
  ['bash', 'a line recalled from the history', 'echo old\r', '\x1b[A'],
  ['zsh', 'a line recalled from the history', 'echo old\r', '\x1b[A'],
  ['bash', 'an unfinished quote', '', 'echo "open\r'],
  ['zsh', 'an unfinished quote', '', 'echo "open\r'],
  ['dash', 'an unfinished quote', '', 'echo "open\r'],
  ['bash', 'keys typed ahead of the prompt', '', 'sleep 0.2\rahead'],
  ['bash', 'text before a pending Escape', '', 'half\x1b'],
] as const)('in %s, %s is a draft', async (kind, _what, first, keys) => {
  const shared = await openShared(kind);
  await shared.wait('ready');
  await shared.tandem.type(shared.shell, first);
  await shared.wait('ready');
  await shared.tandem.type(shared.shell, keys);
  await shared.wait('quiet', { quiet_ms: TYPING_MS });
  const before = await shared.screen();
  expect(await afterPause(shared, 'pwd')).toMatchObject({ state: 'draft' });
  await expect.poll(shared.screen).toBe(before);
});

test('an agent may continue its own unfinished line with input, but run will not add to it', async () => {
  const { run, call, wait } = await openShared('bash');
  await call('input', { text: 'echo first' });
  expect(await run('pwd')).toMatchObject({ state: 'draft' });
  expect(await call('input', { text: ' second\r' })).toEqual({ written: true });
  expect(await wait('done')).toMatchObject({ state: 'done', output: 'first second' });
});

test('run and input are refused for 1.5 s after a keystroke', async () => {
  const { tandem, shell, run, call, wait } = await openShared('bash');
  await wait('ready');
  const clock = stopClock();
  await tandem.type(shell, '\x15');
  clock.advance(TYPING_MS - 1);
  expect(await run('true')).toMatchObject({ state: 'human_typing' });
  expect(await call('input', { text: 'x' })).toMatchObject({ written: false, reason: 'human_typing' });
  clock.advance(1);
  expect(await run('true')).toMatchObject({ state: 'done' });
});

test('the pane says when a Take over keeps an agent waiting, and wait returns at Hand back', async () => {
  const { tandem, shell, run, wait, state } = await openShared('bash');
  await tandem.owner.post(`shells/${shell}/take-over`);
  expect(state().status).toBe('idle');
  expect(await run('true')).toMatchObject({ state: 'human_in_control' });
  expect(state()).toMatchObject({
    status: 'needs_input',
    statusMessage: expect.stringContaining('hand the shell back'),
  });
  const ready = wait('ready');
  await tandem.owner.post(`shells/${shell}/hand-back`);
  expect(await ready).toMatchObject({ state: 'ready' });
  expect(state().status).toBe('idle');
});

const SECRET = 'hunter2-correct-horse';

test.each([
  ['bash', 'box', 'read -s -p Password: x; echo " ${#x}"'],
  ['bash', 'keys', 'read -s -p Password: x; echo " ${#x}"'],
  ['zsh', 'box', 'read -s "x?Password:"; echo " ${#x}"'],
  ['fish', 'box', 'read -s -P Password: x; string length $x'],
  ['pwsh', 'box', '(Read-Host -AsSecureString Password).Length'],
] as const)(
  'a password in %s, given through the %s, reaches the program and nothing else',
  async (kind, way, command) => {
    const { tandem, shell, run, call, wait, state } = await openShared(kind);
    const feed = await FeedReader.open(tandem.owner, `shells/${shell}/feed`);
    expect(await run(command)).toMatchObject({ state: 'needs_secret' });
    expect(state()).toMatchObject({
      status: 'needs_input',
      drawerOpen: true,
      sharedShell: { leased: false },
      sharing: { secret: { text: 'Password:', sudo: false } },
    });

    const waiting = wait('done');
    if (way === 'box')
      await tandem.owner.post(`shells/${shell}/secret`, {
        text: SECRET,
        prompt: state().sharing!.secret!.prompt,
      });
    else await tandem.type(shell, `${SECRET}\r`);
    const result = await waiting;
    expect(result).toMatchObject({ state: 'done', exit_code: 0, output: expect.stringMatching(/21$/) });
    expect(state()).toMatchObject({ status: 'idle', sharing: { secret: null } });

    await feed.carries('21');
    const seen = [JSON.stringify([result, await call('read'), state()]), feed.bytes.toString()];
    await tandem.stop();
    const files = readdirSync(tandem.dataFolder, { recursive: true }).map((name) =>
      join(tandem.dataFolder, String(name)),
    );
    seen.push(...files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, 'latin1')));
    expect(seen.filter((text) => text.includes('hunter2'))).toEqual([]);
  },
);

test('a prompt that input led to is noticed with no agent waiting, and the lease is released', async () => {
  const { call, state } = await openShared('bash');
  await call('input', { text: 'read -s -p Passphrase: x\r' });
  await expect
    .poll(state)
    .toMatchObject({ sharing: { secret: { text: 'Passphrase:' } }, sharedShell: { leased: false } });
});

test.each([
  ['the shell is back at its prompt', ''],
  ['the same command is reading with echo on', '; read y'],
  ['another password is being asked for', '; echo; read -s -p Other-password: y'],
])('a late password is not sent when %s', async (_when, rest) => {
  const { tandem, shell, write, run, state, screen } = await openShared('bash');
  write('ask', 'stty -echo; printf Password:; until [ -e go ] || read -t 1 x; do :; done; stty echo');
  expect(await run(`bash ask${rest}`)).toMatchObject({ state: 'needs_secret' });
  const { prompt } = state().sharing!.secret!;
  write('go', '');

  await until(
    () => tandem.services.shells.processTrees.started([state().id]),
    (processes) => processes.length === 0,
  );
  const late = await tandem.owner.send('POST', `shells/${shell}/secret`, { text: SECRET, prompt });
  expect(late).toMatchObject({ status: 409, body: { error: expect.stringContaining('nothing was sent') } });
  expect(await screen()).not.toContain(SECRET);
});

test("sudo's access can be ended when the command finishes, before the agent does anything else", async () => {
  const shared = await openShared('bash', 'PATH=~/bin:$PATH');
  const { tandem, shell, write, run, wait, state } = shared;
  // A stand-in: the real sudo asks nothing of root, and no test can know a user's password.
  write(
    'bin/sudo',
    `#!/bin/sh
     if [ "$1" = -k ]; then rm -f ~/unlocked; exit; fi
     stty -echo; printf '[sudo] password for user: '; read word; stty echo; echo; touch ~/unlocked; "$@"`,
  );
  expect(await run('sudo echo as-root')).toMatchObject({ state: 'needs_secret' });
  expect(state().sharing!.secret).toMatchObject({ sudo: true });
  await tandem.owner.post(`shells/${shell}/end-sudo`);
  await tandem.owner.post(`shells/${shell}/secret`, { text: SECRET });
  expect(await wait('done')).toMatchObject({ state: 'done', output: expect.stringMatching(/as-root$/) });
  await tandem.shows(shell, '$ sudo -k');
  expect(await wait('done')).toMatchObject({ output: expect.stringMatching(/as-root$/) });
  expect(await afterPause(shared, 'test -e ~/unlocked')).toMatchObject({ exit_code: 1 });
  expect(state().sharing).toMatchObject({ endingSudo: false });
});

test("a program of the person's that left the alternate screen on does not keep the shell busy", async () => {
  const shared = await openShared('bash');
  await shared.wait('ready');
  await shared.tandem.type(shared.shell, `printf '\\033[?1049h'\r`);
  expect(await afterPause(shared, 'sleep 0.4; echo fine')).toMatchObject({ state: 'done', output: 'fine' });
});
