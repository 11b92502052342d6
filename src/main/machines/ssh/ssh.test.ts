import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseConnection } from '@shared/connection';
import { singleQuote } from '@system/paths';
import { currentSystem } from '@system/system';
import { isAlive } from '@test/support/children';
import { answerNext, approvalsOf, BOX_PROMPT, sharedOn, withBox } from '@test/support/machines/on-box';
import { BOX, startSshd } from '@test/support/machines/sshd';
import { scratchFolder } from '@test/support/system/scratch';
import { TestTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { throughAnyShell } from '../../terminal/hooks/quote';
import { asTypedLines } from '../../terminal/hooks/sending';
import { markedScript } from '../connections/remote-processes';
import { remoteShell } from '../connections/remote-shell';
import { KINDS } from '../kinds';
import { configuredHosts } from './hosts';

const AWKWARD = `it's "a" $(dir) \\\\ !x %s é`;

const pidIn = (file: string) =>
  until(() => (existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0), Boolean);
const gone = (pid: number) => expect.poll(() => isAlive(pid)).toBe(false);

test('a script reaches sh unchanged through any login shell', async () => {
  const hard = `${AWKWARD}\n\t\`x\` 👍 \\101`;
  const texts = await fc.sample(fc.string({ unit: 'binary-ascii', size: 'medium' }), {
    seed: 10,
    numRuns: 40,
  });
  const text = [hard, ...texts].join('').replaceAll('\0', '');
  for (const shell of ['dash', 'bash', 'zsh', 'fish', 'tcsh', 'nu']) {
    const line = throughAnyShell(`printf %s ${singleQuote(text)}`);
    expect(execFileSync(shell, ['-c', line], { encoding: 'utf8' }), shell).toBe(text);
  }
});

test("a person's pane runs on the host, in a directory with spaces and quotes, and follows it", async () => {
  const { sshd, tandem } = await withBox();
  const cwd = join(sshd.home, AWKWARD);
  mkdirSync(cwd);
  const pane = await tandem.openPane({ connection: BOX, cwd, cols: 200 });
  await tandem.shows(pane, BOX_PROMPT);
  await tandem.type(pane, 'echo "[$PWD] [$TANDEM_TOKEN] [${SSH_TTY:+ssh}]"; stty size; cd; false\r');
  await tandem.shows(pane, `[${cwd}] [] [ssh]\n24 200`);
  await expect
    .poll(async () => (await tandem.owner.get('panes')).panes.at(-1))
    .toMatchObject({ connection: BOX, cwd: sshd.home, title: 'bash' });
  expect((await tandem.owner.get(`shells/${pane}/commands`)).commands).toMatchObject([{ exit_code: 1, cwd }]);
  // To ssh itself, this would mean "disconnect".
  await tandem.type(pane, '~.\r');
  await tandem.shows(pane, '~.: command not found');
});

test.each(['bash', 'zsh', 'fish', 'dash'])(
  'run gives exit codes in a remote %s, and leaves no file there',
  async (name) => {
    const box = await withBox({ shell: `/usr/bin/${name}` });
    writeFileSync(join(box.sshd.home, '.zshrc'), '');
    const { created, run } = await sharedOn(box, { cwd: '~' });
    expect(created).toMatchObject({ shell: name, connection: BOX });
    expect(await run(`printf '%s\\n' "a\tb!" '#é%s'; sh -c 'exit 3'`)).toMatchObject({
      state: 'done',
      output: 'a\tb!\n#é%s',
      exit_code: 3,
      cwd: box.sshd.home,
    });
    expect(await box.tandem.shows(created.shell_id, 'exit 3')).not.toMatch(/__tandem|\\040/);
    const long = Array.from({ length: 400 }, (_, line) => `${line} +#.\t${'x%!'.repeat(20)}`).join('\n');
    expect(await run(`printf %s '${long}' | sha1sum`)).toMatchObject({
      exit_code: 0,
      output: `${createHash('sha1').update(long).digest('hex')}  -`,
    });
    expect(readdirSync(box.sshd.temporary).join()).not.toContain('tandem');
  },
);

test('the receiver of a command leaves out what the person types, and Ctrl+C ends it in the middle of a line', async () => {
  const { tandem } = await withBox();
  const script = join(import.meta.dirname, '../../../../resources/shell/receive.sh');
  const pane = await tandem.openPane({
    command: [
      'sh',
      '-c',
      'stty -echo; trap : INT; while :; do echo ready; dash "$0"; echo " ended $?"; done',
      script,
    ],
  });
  await tandem.shows(pane, 'ready');
  await tandem.type(pane, `mine\n${asTypedLines('its own')}`);
  await tandem.shows(pane, /\nits own ended 0\nready$/);
  for (let round = 1; round <= 5; round++) {
    await tandem.type(
      pane,
      `${asTypedLines(`round${round}`).slice(0, -3)}${`#${'x'.repeat(3000)}\n`.repeat(9)}`,
    );
    await tandem.shows(pane, new RegExp(`\nround${round}$`));
    await tandem.type(pane, '\x03');
    await tandem.shows(pane, new RegExp(`\nround${round} ended [1-9]\\d*\nready$`));
  }
});

test('Ctrl+C while a command is sent runs none of it, and the next command works', async () => {
  const box = await withBox({ shell: '/usr/bin/dash' });
  const { shell, run } = await sharedOn(box);
  await run('echo >>first');
  const stop = box.tandem.shell(shell).commands.wanted.on(() => {
    stop();
    box.tandem.shell(shell).writeAsAgent('\x03');
  });
  expect((await run(`echo >second; : ${'x'.repeat(200_000)}`)).exit_code).toBeUndefined();
  expect(await run('wc -l <first; test -e second')).toMatchObject({ output: '1', exit_code: 1 });
});

test('a command that is too long is refused', async () => {
  const { run } = await sharedOn(await withBox());
  const padded = (bytes: number) => `: ${'x'.repeat(bytes - 2)}`;
  expect(await run(padded(256 * 1024))).toMatchObject({ state: 'done', exit_code: 0 });
  await expect(run(padded(256 * 1024 + 1))).rejects.toThrow(/413.*at most 256 KiB/);
});

test('a remote password prompt is reported as one, and a question as a question', async () => {
  const box = await withBox();
  const { shell, run, call } = await sharedOn(box);
  expect(await run('read -s -p "Password: " x; echo "${#x} letters"')).toMatchObject({
    state: 'needs_secret',
  });
  expect(box.tandem.services.state().panes[box.pane]!.statusMessage).toBe('box is waiting for a password');
  await box.tandem.owner.post(`shells/${shell}/secret`, { text: 'hunter2' });
  expect(await call('wait', { shell_id: shell, until: 'done' })).toMatchObject({
    output: 'Password: 7 letters',
  });
  expect((await call('read', { shell_id: shell })).content).not.toContain('hunter2');
  await call('wait', { shell_id: shell, until: 'ready' });
  expect(await run('read -p "Go on? " x')).toMatchObject({ state: 'needs_input', output: 'Go on? ' });
});

test('a directory that is not there is an error, and nothing starts anywhere else', async () => {
  const box = await withBox();
  await expect(sharedOn(box, { cwd: '/no/such' })).rejects.toThrow(
    /400.*cwd: The directory \\"\/no\/such\\" cannot be entered on box/,
  );
  expect(box.tandem.services.panes.get(box.pane).sharedShell?.running).toBe(false);
});

test('a host that refuses gives the cause, and no shell', async () => {
  const box = await withBox();
  box.sshd.refuse(true);
  await expect(sharedOn(box)).rejects.toThrow(/500.*Could not connect to box \(Connection (closed|reset)/);
  expect(box.tandem.rows(`SELECT id FROM blocks WHERE kind = 'shared_shell'`)).toEqual([]);
  const pane = await box.tandem.openPane({ connection: BOX });
  await box.tandem.shows(pane, 'Could not connect to box');
});

test('an unknown host key and a passphrase are asked once, through approvals, and are in no log', async () => {
  const passphrase = ' open sesame ';
  const box = await withBox({ passphrase, unknownHost: true });
  const { tandem, sshd } = box;
  const { shell, run, call } = await sharedOn(box);
  const other = await tandem.openPane({ connection: BOX });
  const key = await answerNext(tandem, { allow: true });
  expect(key).toMatchObject({ kind: 'host_key', block_id: box.pane, summary: 'Trust the host key of box?' });
  expect(key.detail).toMatch(/fingerprint is:? SHA256:/);
  const [asked] = await until(
    () => approvalsOf(tandem),
    (all) => all.length > 0,
  );
  expect(asked).toMatchObject({ kind: 'secret', summary: 'ssh needs a passphrase to connect to box' });
  expect(await tandem.type(shell, 'typed by mistake\r')).toEqual({ written: false, reason: 'disconnected' });
  expect((await tandem.owner.send('POST', `approvals/${asked.id}`, { allow: true })).status).toBe(400);
  await answerNext(tandem, { allow: true, answer: 'wrong' });
  await answerNext(tandem, { allow: true, answer: passphrase });

  await call('wait', { shell_id: shell, until: 'ready' });
  expect(await run('echo in')).toMatchObject({ output: 'in', exit_code: 0 });
  await tandem.shows(other, BOX_PROMPT);
  expect(sshd.connections()).toBe(1);
  const logs = await Promise.all([shell, other].map((id) => tandem.owner.post(`shells/${id}/read`, {})));
  expect(JSON.stringify(logs)).not.toMatch(/sesame|passphrase|fingerprint|mistake/i);
  await tandem.stop();
  const stored = readdirSync(tandem.dataFolder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(tandem.dataFolder, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, 'latin1'));
  expect([...stored, ...tandem.reports, readFileSync(join(sshd.folder, 'log'), 'utf8')].join()).not.toMatch(
    /sesame|authenticity of host/,
  );
});

test('a refused host key connects nothing, and a closed pane passes its question on', async () => {
  const { tandem, sshd } = await withBox({ unknownHost: true });
  const [first, second] = [
    await tandem.openPane({ connection: BOX }),
    await tandem.openPane({ connection: BOX }),
  ];
  await expect.poll(() => approvalsOf(tandem)).toMatchObject([{ block_id: first }]);
  await tandem.owner.delete(`panes/${first}`);
  expect(await answerNext(tandem, { allow: false })).toMatchObject({ block_id: second });
  await tandem.shows(second, 'Host key verification failed');
  expect(readFileSync(join(sshd.folder, 'known_hosts'), 'utf8')).toBe('');
});

test('a dropped connection says so, and reconnects where it was; a lost drawer never becomes a local one', async () => {
  const box = await withBox();
  const { tandem, sshd } = box;
  mkdirSync(join(sshd.home, 'deep'));
  const { run } = await sharedOn(box);
  await run('cd deep');
  const pane = await tandem.openPane({ connection: BOX, cwd: '~/deep', cols: 200 });
  await tandem.shows(pane, BOX_PROMPT);
  sshd.drop();
  await tandem.shows(pane, 'The connection to box was lost');
  expect(tandem.shell(pane).state).toMatchObject({
    disconnected: expect.stringContaining('was lost'),
    exitCode: 255,
  });
  await tandem.owner.post(`panes/${pane}/restart`);
  await tandem.shows(pane, BOX_PROMPT);
  await tandem.type(pane, 'pwd\r');
  await tandem.shows(pane, `${sshd.home}/deep\n`);
  await expect.poll(() => tandem.services.panes.get(box.pane).sharedShell?.running).toBe(false);
  expect(await run('echo "$PWD ${SSH_TTY:+ssh}"')).toMatchObject({ output: `${sshd.home}/deep ssh` });

  rmSync(join(sshd.home, 'deep'), { recursive: true });
  await tandem.restart();
  await tandem.shows(pane, /cannot be entered on box\.\nbox\$$/);
});

test('panes share a connection through a jump host, which outlasts the first of them', async () => {
  const { tandem, sshd } = await withBox();
  const panes = [
    await tandem.openPane({ connection: 'behind' }),
    await tandem.openPane({ connection: 'behind' }),
  ];
  for (const pane of panes) await tandem.shows(pane, BOX_PROMPT);
  await tandem.owner.delete(`panes/${panes[0]}`);
  await tandem.type(panes[1]!, 'echo still $((1+1))\r');
  await tandem.shows(panes[1]!, 'still 2');
  expect(sshd.connections()).toBe(2);
});

test('more shells than sshd allows on a connection take one more login, and can still be looked into', async () => {
  const { tandem, sshd } = await withBox({ passphrase: 'sesame' });
  const panes = [];
  for (let count = 0; count < 11; count++) panes.push(await tandem.openPane({ connection: BOX }));
  for (let login = 0; login < 2; login++) await answerNext(tandem, { allow: true, answer: 'sesame' });
  for (const pane of panes) expect((await tandem.shows(pane, BOX_PROMPT)).trim()).toBe('box$');
  await tandem.type(panes[0]!, 'sleep 999\r');
  await expect
    .poll(async () => (await tandem.owner.post('processes', { block_ids: [panes[0]] })).processes)
    .toMatchObject([{ name: 'sleep', connection: BOX }]);
  expect(sshd.connections()).toBe(2);
});

test('quitting while ssh asks a question leaves no ssh and no helper', async () => {
  const { tandem, sshd } = await withBox({ passphrase: 'sesame' });
  await tandem.openPane({ connection: 'behind' });
  const running = () =>
    execFileSync('ps', ['axww', '-o', 'args'], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes(sshd.folder));
  await expect.poll(() => approvalsOf(tandem)).toHaveLength(1);
  expect(running().join()).toContain('askpass.cjs');
  await tandem.stop();
  await expect.poll(running).toEqual([]);
});

test('what a remote shell left running is listed, keeps its pane open at exit, and ends with the pane', async () => {
  const { tandem, sshd } = await withBox({}, { settings: { 'processes.spare': ['tail'] } });
  const pane = await tandem.openPane({ connection: BOX });
  const detach = (name: string, command: string) =>
    `setsid sh -c 'echo $$ >${name}; exec ${command}' >/dev/null 2>&1 &`;
  await tandem.shows(pane, BOX_PROMPT);
  await tandem.type(pane, `${detach('left', 'sleep 999')} ${detach('spared', 'tail -f /dev/null')}\r`);
  const [left, spared] = [await pidIn(join(sshd.home, 'left')), await pidIn(join(sshd.home, 'spared'))];
  onTestFinished(() => void process.kill(spared));
  await expect
    .poll(async () => (await tandem.owner.post('processes', { block_ids: [pane] })).processes)
    .toEqual([
      { block_id: pane, pid: left, name: 'sleep', command: 'sleep 999', detached: false, connection: BOX },
    ]);
  await tandem.type(pane, 'exit 0\r');
  await expect.poll(() => tandem.services.state().panes[pane]!.status).toBe('done');
  await tandem.owner.delete(`panes/${pane}`);
  await gone(left);
  expect(isAlive(spared)).toBe(true);
  await expect.poll(() => tandem.rows('SELECT * FROM markers')).toEqual([]);
});

test('a data folder too deep for a socket still shares one connection, and leaves no folder behind', async () => {
  const sshd = await startSshd();
  onTestFinished(sshd.stop);
  // As long as a Mac's own, which is /var/folders/xx/…/T.
  const temporary = join(scratchFolder(), 'T'.repeat(30));
  const tandem = new TestTandem({ settings: sshd.settings });
  const dataFolder = join(tandem.home, 'a'.repeat(32), 'Library/Application Support/Tandem');
  for (const folder of [temporary, dirname(dataFolder)]) mkdirSync(folder, { recursive: true });
  symlinkSync(tandem.dataFolder, dataFolder);
  tandem.options.dataFolder = dataFolder;
  vi.stubEnv('TMPDIR', temporary);
  await tandem.start();
  for (const _ of [1, 2]) await tandem.shows(await tandem.openPane({ connection: BOX }), BOX_PROMPT);
  expect([sshd.connections(), readdirSync(temporary).length]).toEqual([1, 1]);
  await tandem.stop();
  await expect.poll(() => readdirSync(temporary)).toEqual([]);
});

test('on a host with no /proc, marked processes are found through ps', async () => {
  const child = spawn('sleep', ['998'], { env: { ...process.env, TANDEM_MARK: `m-${process.pid}` } });
  onTestFinished(() => void child.kill());
  const ask = (verb: string) =>
    execFileSync('sh', {
      input: markedScript(verb, ['other', `m-${process.pid}`], []).replaceAll('/proc/', '/none/'),
    });
  await expect.poll(() => String(ask('list'))).toBe(`process ${child.pid} sleep\tsleep 998\n`);
  ask('end');
  await gone(child.pid!);
});

test('a pane runs its command on the host as text, and a split starts where it is', async () => {
  const { tandem, sshd } = await withBox();
  const pane = await tandem.openPane({
    connection: BOX,
    cwd: '/usr',
    cols: 200,
    command: ['sh', '-c', 'printf "%s %s" "$PWD" "$0"', AWKWARD],
  });
  await tandem.shows(pane, `/usr ${AWKWARD}`);
  const split = await tandem.owner.post('panes', {
    view: 'term',
    connection: BOX,
    from: pane,
    edge: 'right',
  });
  expect(split.cwd).toBe('/usr');
  for (const fields of [{ worktree: true }, { provider: 'claude' }])
    expect(
      (await tandem.owner.send('POST', 'panes', { view: 'term', connection: BOX, ...fields })).status,
    ).toBe(400);
  expect(sshd.connections()).toBe(1);
});

test('a pasted file is copied to the host under its own name, and paths there are not opened here', async () => {
  const { tandem, sshd } = await withBox();
  const pane = await tandem.openPane({ connection: BOX });
  const path = join(tandem.home, `${AWKWARD}.bin`);
  const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => (index * 7) % 256));
  writeFileSync(path, bytes);
  const [copy] = (await tandem.owner.post(`shells/${pane}/copy`, { paths: [path] })).paths;
  expect([dirname(dirname(copy)), basename(copy)]).toEqual([sshd.temporary, basename(path)]);
  expect(readFileSync(copy).equals(bytes)).toBe(true);
  await expect(tandem.owner.post(`shells/${pane}/copy`, { paths: [tandem.home] })).rejects.toThrow(
    /400.*it is a folder/,
  );
  expect(await tandem.owner.post('editor/locate', { shell_id: pane, paths: [path] })).toEqual({
    files: [null],
  });
});

test('the hosts of a config are listed through its includes, whatever else it holds', async () => {
  const home = scratchFolder();
  mkdirSync(join(home, '.ssh/more'), { recursive: true });
  const config = [
    '\ufeffInclude more/* ~/.ssh/config /no/such',
    'host=one "two" # three',
    '\tHostName = one.example\r',
    '  User me',
    'Host "unclosed',
    'Host *.example !four five?',
    '  User nobody',
    'Match host one',
    '  HostName other.example',
  ];
  writeFileSync(join(home, '.ssh/config'), config.join('\n'));
  writeFileSync(join(home, '.ssh/more/a'), 'Host six\n  HostName 10.0.0.6\n');
  expect(await configuredHosts(home, '')).toEqual([
    { connection: 'six', detail: '10.0.0.6' },
    { connection: 'one', detail: 'me@one.example' },
    { connection: 'two', detail: 'me@one.example' },
  ]);
  expect(await configuredHosts(home, home)).toEqual([]);
});

test("every kind's command line fits the limit of Windows", () => {
  const tools = { system: currentSystem(), settings: () => ({ 'ssh.config': '' }) };
  for (const name of ['me@host:22', 'wsl://Ubuntu', 'docker://web', 'k8s://default/web']) {
    const connection = parseConnection(name)!;
    const { script } = remoteShell(
      { connection, cwd: 'x'.repeat(1000) },
      { program: 'own', marker: 'm', hooks: true },
    );
    const argv = KINDS[connection.kind].argv(connection, { script, tty: true }, tools);
    expect(argv.join(' ').replaceAll('"', '\\"').length, name).toBeLessThan(30_000);
  }
});
