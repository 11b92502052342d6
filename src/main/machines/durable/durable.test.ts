import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isAlive } from '@test/support/children';
import { endDurables, foldersIn, REMOTE_DURABLES } from '@test/support/machines/leftovers';
import { answerNext, approvalsOf, BOX_PROMPT, withBox } from '@test/support/machines/on-box';
import { BOX, startSshd } from '@test/support/machines/sshd';
import { scratchFolder } from '@test/support/system/scratch';
import { PROMPT, startTandem, type TandemOptions } from '@test/support/tandem';
import { until } from '@test/support/wait';

async function setUp(where: 'local' | 'ssh' = 'local', fields: object = {}, options: TandemOptions = {}) {
  const sshd = where === 'ssh' ? await startSshd() : undefined;
  if (sshd) onTestFinished(sshd.stop);
  const tandem = await startTandem({ ...options, settings: { ...options.settings, ...sshd?.settings } });
  const home = sshd?.home ?? tandem.home;
  const durables = sshd ? join(home, REMOTE_DURABLES) : join(tandem.dataFolder, 'durable');
  onTestFinished(async () => {
    await tandem.stop();
    endDurables(durables);
  });
  const pane = await tandem.openPane({ durable: true, connection: sshd && BOX, ...fields });
  if (!('command' in fields)) await tandem.shows(pane, /\$$/);
  const read = (name: string) => (existsSync(join(home, name)) ? readFileSync(join(home, name), 'utf8') : '');
  return {
    sshd: sshd!,
    tandem,
    pane,
    home,
    durables,
    read,
    touch: (name: string) => writeFileSync(join(home, name), ''),
    /** Waits for a line in a file that the shell writes. */
    written: (name: string) =>
      until(
        () => read(name),
        (text) => text.endsWith('\n'),
      ),
    lines: async (): Promise<string[]> =>
      (await tandem.owner.get(`shells/${pane}/screen?scrollback=5000`)).lines,
    state: () => ({ ...tandem.shell(pane).state, inTmux: tandem.shell(pane).durability !== undefined }),
  };
}

const awaiting = (name: string) => `until [ -e ${name} ]; do sleep 0.02; done`;
const upTo = (last: number) => Array.from({ length: last }, (_, index) => `n${index + 1}`);
const numbersIn = (lines: string[]) => lines.filter((line) => /^n\d+$/.test(line));
const COUNTER = `sh -c 'echo $$ >pid; i=0; until [ -e stop ]; do i=$((i+1)); echo n$i; echo $i >>count; sleep 0.02; done; echo last$i'\r`;

describe.each(['local', 'ssh'] as const)('%s', (where) => {
  test('a counter is the same process after a quit, with no number missing or doubled, and ends with its pane', async () => {
    const { tandem, pane, read, written, lines, touch, durables } = await setUp(where);
    await tandem.type(pane, `nohup sleep 999 >/dev/null 2>&1 & ${COUNTER}`);
    const pid = Number(await written('pid'));
    const count = () => read('count').split('\n').length;
    for (let round = 0; round < 2; round++) {
      expect((await tandem.owner.post('processes')).processes).toEqual([]);
      await tandem.stop();
      const before = count();
      await until(count, (now) => now > before + 5);
      await tandem.start();
      const wanted = `n${count() + 2}`;
      await until(lines, (shown) => shown.includes(wanted));
    }
    expect(isAlive(pid)).toBe(true);
    touch('stop');
    const last = Number(/last(\d+)/.exec(await tandem.shows(pane, /\nlast\d+\n/))![1]);
    expect(numbersIn(await lines())).toEqual(upTo(last));
    expect((await lines()).join('\n')).not.toMatch(/restored|5379|not kept/);

    await tandem.type(pane, 'kill %1; echo $$ >shell\r');
    const shell = Number(await written('shell'));
    const socket = readFileSync(join(foldersIn(durables)[0]!, 'socket'), 'utf8').trim();
    await tandem.owner.delete(`panes/${pane}`);
    await until(
      () => tandem.rows('SELECT * FROM durables'),
      (rows) => rows.length === 0,
    );
    await until(
      () => isAlive(shell),
      (alive) => !alive,
    );
    expect([foldersIn(durables), existsSync(socket)]).toEqual([[], false]);
  });

  test('a program that exits at once loses no output, and gives its exit code', async () => {
    const { tandem, pane, lines, state } = await setUp(where, {
      command: ['sh', '-c', 'seq -f n%g 4000; exit 7'],
    });
    await until(state, ({ exitCode }) => exitCode === 7);
    expect(numbersIn(await lines())).toEqual(upTo(4000));
    await until(
      () => tandem.rows('SELECT * FROM durables'),
      (rows) => rows.length === 0,
    );
    await tandem.owner.post(`panes/${pane}/restart`);
    expect(state()).toMatchObject({ exitCode: null, inTmux: true });
  });
});

test('vim comes back drawn as it was, with its modes, and the shell is under it', async () => {
  const { tandem, pane, lines } = await setUp('local', { rows: 17, cols: 61 });
  await tandem.type(pane, 'echo before; vim -u NONE -N -n -i NONE\r');
  await tandem.shows(pane, 'Vi IMproved');
  await tandem.type(pane, 'ihello 漢字');
  await tandem.shows(pane, /^hello 漢字\n(~\n)+-- INSERT --$/);
  const before = [await tandem.owner.get(`shells/${pane}/screen`), tandem.shell(pane).output.screen.modes];
  await tandem.restart();
  expect([await tandem.owner.get(`shells/${pane}/screen`), tandem.shell(pane).output.screen.modes]).toEqual(
    before,
  );
  await tandem.type(pane, '!');
  await tandem.shows(pane, 'hello 漢字!');
  await tandem.type(pane, '\x1b:q!\r');
  await tandem.shows(pane, PROMPT);
  expect(await lines()).toContain('before');
});

test('a command that ends while Tandem is away has its exit code, and no duration is guessed', async () => {
  const { tandem, pane, touch, written } = await setUp();
  const command = `${awaiting('go')}; cd /; echo >~/ended; false`;
  await tandem.type(pane, `${command}\r`);
  const commands = async () => (await tandem.owner.get(`shells/${pane}/commands`)).commands;
  await until(commands, (all) => all.length === 1);
  await tandem.type(pane, 'echo >~/prompted\r');
  await tandem.stop();
  touch('go');
  await written('prompted');
  await tandem.start();
  await until(commands, (all) => all[1]?.exit_code === 0);
  expect((await commands())[0]).toMatchObject({ command, exit_code: 1, duration_ms: null });
  await until(
    () => tandem.services.panes.get(pane).cwd,
    (cwd) => cwd === '/',
  );
});

test("an agent's run works after a restart, and leaves a draft from before it alone", async () => {
  const { tandem, pane } = await setUp();
  const run = async (command: string) => {
    const own = tandem.services.panes.get(pane);
    const sharing = tandem.services.claims.sharingOf(own, own.shell!);
    return sharing.run(command, 20_000, new AbortController().signal);
  };
  await tandem.type(pane, 'echo mine');
  await tandem.shows(pane, 'echo mine');
  await tandem.restart();
  expect(await run('true')).toMatchObject({ state: 'draft' });
  await tandem.type(pane, '\x15');
  await until(
    () => tandem.shell(pane).agentRefusal,
    (refusal) => !refusal,
  );
  await tandem.shows(pane, PROMPT);
  expect(await run('echo "[$TMUX] $TERM $TERM_PROGRAM"; (exit 3)')).toMatchObject({
    output: '[] xterm-256color Tandem',
    exit_code: 3,
  });
});

test('each query gets one answer, whether or not Tandem is there', async () => {
  const script = `
import os, select, time, tty
tty.setraw(0)
for name in ['here', 'away', 'back']:
    while not os.path.exists(name): time.sleep(0.02)
    os.write(1, b'\\x1b[6n\\x1b]11;?\\x07\\x1b[c' + name.encode() + b'\\r\\n')
    got = b''
    while not got.endswith(b'c' if name == 'away' and b'[?' in got else b'.'): got += os.read(0, 999)
    open(name + '.got', 'wb').write(got + b'\\n')
time.sleep(999)`;
  const { tandem, pane, touch, written } = await setUp('local', { command: ['python3', '-c', script] });
  const knowsColours = !/^tmux 3\.[01](?!\d)/.test(execFileSync('tmux', ['-V'], { encoding: 'utf8' }));
  const colour = knowsColours ? '\x1b\\]11;rgb:[\\da-f/]+\x07' : '';
  const answers = `^\x1b\\[\\d+;1R${colour}\x1b\\[\\?[\\d;]+c`;
  const ask = async (name: string) => {
    touch(name);
    await tandem.shows(pane, name);
    await tandem.type(pane, '.');
    expect(await written(`${name}.got`)).toMatch(new RegExp(`${answers}\\.\n$`));
  };
  await ask('here');
  await tandem.stop();
  touch('away');
  expect(await written('away.got')).toMatch(new RegExp(`${answers}\n$`));
  await tandem.start();
  await ask('back');
});

test('a large paste arrives whole, and Ctrl+Z and Ctrl+C act on a command as they do outside tmux', async () => {
  const command = [
    'sh',
    '-c',
    'stty raw -echo; echo ready; head -c 200000 | sha256sum; stty sane; echo cooked; exec cat',
  ];
  const { tandem, pane, state } = await setUp('local', { command });
  await tandem.shows(pane, 'ready');
  const text = `\0;'"#é\x1b\r${'x'.repeat(11)}`.repeat(10_000);
  await tandem.type(pane, text);
  await tandem.shows(pane, new RegExp(`${createHash('sha256').update(text).digest('hex')}[^]*cooked`));
  await tandem.type(pane, '\x1aon\r');
  await tandem.shows(pane, /on\non$/);
  await tandem.type(pane, '\x03');
  await until(state, ({ exitCode }) => exitCode === 130);
});

test('closing the pane ends what was detached, even before Tandem has attached again', async () => {
  const { tandem, pane, written } = await setUp();
  await tandem.type(pane, "setsid sleep 999 & nohup sh -c 'echo $$ >pid; exec sleep 999' >/dev/null 2>&1\r");
  const pid = Number(await written('pid'));
  await until(
    async () =>
      (await tandem.owner.post('processes', { block_ids: [pane] })).processes.map(({ name }: any) => name),
    (names) => names.join() === 'sleep,sleep',
  );
  await tandem.restart();
  await tandem.services.lifecycle.close([tandem.services.panes.get(pane)]);
  expect(isAlive(pid)).toBe(false);
});

test('after a reboot the pane has its last output, a fresh shell and the offer to run the command again', async () => {
  const { tandem, pane, durables, touch, written, state } = await setUp();
  const command = `${awaiting('go')}; echo unseen; echo >said; sleep 999`;
  await tandem.type(pane, `${command}\r`);
  await until(() => tandem.services.panes.get(pane).record.running, Boolean);
  await tandem.stop();
  touch('go');
  await written('said');
  const [folder] = foldersIn(durables);
  await until(
    () => execFileSync('sh', [join(folder!, 'keeper'), 'read', '0']),
    (bytes) => bytes.includes('unseen\r\n'),
  );
  execFileSync('tmux', ['-S', readFileSync(join(folder!, 'socket'), 'utf8').trim(), 'kill-server']);
  await tandem.start();
  await tandem.shows(pane, /\nunseen\n── restored ──\n\$$/);
  expect([state().inTmux, tandem.services.panes.get(pane).record.offer]).toEqual([true, command]);
});

test('the spool is bounded, and says so when output has been lost', async () => {
  const { tandem, pane, durables, touch, written, lines } = await setUp();
  await tandem.type(
    pane,
    `echo start; ${awaiting('go')}; yes "$(printf %79s)" | head -c 26000000; seq -f n%g 9; echo >done\r`,
  );
  await tandem.shows(pane, '\nstart');
  await tandem.stop();
  touch('go');
  await written('done');
  const [folder] = foldersIn(durables);
  const sizes = readdirSync(folder!).flatMap((name) =>
    name.startsWith('out.') ? statSync(join(folder!, name)).size : [],
  );
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(24 * 2 ** 20);
  await tandem.start();
  const { commands } = tandem.shell(pane);
  let told = false;
  const receive = commands.receive.bind(commands);
  commands.receive = (bytes, late) => {
    told ||= bytes.includes('some output was not kept');
    receive(bytes, late);
  };
  await tandem.shows(pane, /n9\n\$$/);
  expect([told, numbersIn(await lines())]).toEqual([true, upTo(9)]);
});

test('a spool that was deleted is started again, and Erase empties it', async () => {
  const { tandem, pane, durables } = await setUp();
  const [folder] = foldersIn(durables);
  const spool = () =>
    readdirSync(folder!).flatMap((name) => (name.startsWith('out.') ? join(folder!, name) : []));
  const spooled = () => execFileSync('sh', [join(folder!, 'keeper'), 'read', '0'], { encoding: 'utf8' });
  await tandem.stop();
  for (const file of spool()) rmSync(file);
  await tandem.start();
  await tandem.shows(pane, 'some output was not kept');
  await until(
    () => tandem.shell(pane).durability!.late,
    (late) => !late,
  );
  await tandem.type(pane, 'echo sec$()ret\r');
  await until(spooled, (text) => text.includes('secret'));
  await tandem.shows(pane, /secret\n\$$/);
  await tandem.owner.post(`shells/${pane}/erase`);
  await tandem.type(pane, 'echo af$()ter\r');
  expect(await until(spooled, (text) => text.includes('after'))).not.toContain('secret');
  await tandem.shows(pane, /after\n\$$/);
  await tandem.restart();
  await tandem.type(pane, 'echo ag$()ain\r');
  expect(await tandem.shows(pane, /again\n\$$/)).toBe('$ echo af$()ter\nafter\n$ echo ag$()ain\nagain\n$');
});

test('a dropped connection is reported, refuses keys, and comes back by itself with what was printed', async () => {
  const { sshd, tandem, pane, read, lines, touch, state } = await setUp('ssh');
  await tandem.type(pane, COUNTER);
  await tandem.shows(pane, 'n3');
  sshd.refuse(true);
  sshd.drop();
  expect((await until(state, ({ disconnected }) => disconnected)).disconnected).toMatch(
    /^Not connected to box/,
  );
  expect(await tandem.type(pane, '\x03')).toEqual({ written: false, reason: 'disconnected' });
  const before = read('count');
  await until(
    () => read('count'),
    (now) => now.length > before.length + 10,
  );
  sshd.refuse(false);
  await until(state, ({ disconnected }) => !disconnected);
  touch('stop');
  const last = Number(/last(\d+)/.exec(await tandem.shows(pane, /\nlast\d+\n/))![1]);
  expect(numbersIn(await lines())).toEqual(upTo(last));
});

test('keys that are typed while ssh asks for a passphrase never reach the shell, at first or after a restart', async () => {
  const { tandem, sshd } = await withBox({ passphrase: 'sesame' });
  onTestFinished(async () => {
    await tandem.stop();
    endDurables(join(sshd.home, REMOTE_DURABLES));
  });
  const pane = await tandem.openPane({ durable: true, connection: BOX });
  const answer = async () => {
    await tandem.type(pane, 'early\r');
    await expect.poll(() => approvalsOf(tandem)).toHaveLength(1);
    expect(await tandem.type(pane, 'sesame\r')).toEqual({ written: false, reason: 'disconnected' });
    await answerNext(tandem, { allow: true, answer: 'sesame' });
    await expect
      .poll(() => tandem.shell(pane).state)
      .toMatchObject({ connecting: false, disconnected: null });
    await tandem.shows(pane, BOX_PROMPT);
  };
  await answer();
  await tandem.restart();
  await answer();
  await tandem.type(pane, 'echo in\r');
  expect(await tandem.shows(pane, /\nin\nbox\$$/)).toBe('box$ echo in\nin\nbox$');
});

test('on a host whose tmux is too old, the pane says what to install and gets an ordinary shell', async () => {
  const bin = scratchFolder();
  writeFileSync(join(bin, 'tmux'), '#!/bin/sh\necho tmux 2.7\n', { mode: 0o755 });
  writeFileSync(join(bin, 'bash'), `#!/bin/sh\nPATH=${bin}:$PATH exec /bin/bash "$@"\n`, { mode: 0o755 });
  const { tandem } = await withBox({ shell: join(bin, 'bash') }, { settings: { 'shell.durable': true } });
  const pane = await tandem.openPane({ connection: BOX, cols: 200 });
  await tandem.shows(
    pane,
    /needs tmux 3.0 or later on box.*apt install tmux[^]*ends when Tandem quits ──\nbox\$$/,
  );
  expect((await tandem.owner.get('panes')).panes.at(-1)).toMatchObject({ durable: false, status: 'idle' });
});

test('a shell closed while its host is out of reach is ended at the next start', async () => {
  const { sshd, tandem, pane, written, state } = await setUp('ssh');
  await tandem.type(pane, 'echo $$ >pid\r');
  const pid = Number(await written('pid'));
  sshd.refuse(true);
  sshd.drop();
  await until(state, ({ disconnected }) => disconnected);
  await tandem.owner.delete(`panes/${pane}`);
  await tandem.stop();
  expect(isAlive(pid)).toBe(true);
  sshd.refuse(false);
  await tandem.start();
  await until(
    () => isAlive(pid),
    (alive) => !alive,
  );
});

test('the host lets go of a client that has gone silent, so that the shell does not wait for it', async () => {
  const { tandem, pane, durables, touch, written } = await setUp();
  await tandem.type(pane, `echo start; ${awaiting('go')}; seq 300000; echo >done\r`);
  await tandem.shows(pane, '\nstart');
  await tandem.stop();
  const silent = spawn('sh', [join(foldersIn(durables)[0]!, 'keeper'), 'attach', '1']);
  onTestFinished(() => void silent.stdout.destroy());
  await new Promise((resolve) => silent.stdout.once('readable', resolve));
  touch('go');
  await written('done');
  await until(
    () => silent.signalCode,
    (signal) => signal === 'SIGKILL',
  );
});

test('an idle pane can be made durable, a busy one says why not, and one turned off ends at quit', async () => {
  const { tandem, pane, written, state, home } = await setUp('local', { durable: false });
  const set = (durable: boolean) => tandem.owner.patch(`panes/${pane}`, { durable });
  await tandem.type(pane, "sh -c 'echo >busy; exec sleep 999'\r");
  await written('busy');
  await expect(set(true)).rejects.toThrow(/is running in that pane, and cannot be moved into tmux/);
  await tandem.type(pane, '\x03');
  await tandem.shows(pane, PROMPT);
  await set(true);
  await tandem.shows(pane, /── keeps running after quit ──\n\$$/);
  await tandem.type(pane, `echo $$ >${home}/pid\r`);
  const pid = Number(await written('pid'));
  await set(false);
  await tandem.restart();
  expect([isAlive(pid), state().inTmux]).toEqual([false, false]);
});

test('the setting makes terminal panes durable, and without tmux it says what to install', async () => {
  const { tandem, state } = await setUp(
    'local',
    { durable: undefined },
    { settings: { 'shell.durable': true } },
  );
  expect(state().inTmux).toBe(true);
  expect(await tandem.owner.post('panes', { view: 'agent' })).toMatchObject({ durable: false });
  await expect(tandem.openPane({ connection: 'docker://web', durable: true })).rejects.toThrow(
    /400.*only a shell on Linux, macOS or an SSH host/,
  );

  const empty = scratchFolder();
  const bare = await startTandem({ settings: { 'shell.durable': true }, env: { PATH: empty } });
  writeFileSync(join(bare.home, '.bash_profile'), `PATH=${empty}\n`);
  await expect(bare.openPane({ durable: true })).rejects.toThrow(/400.*needs tmux.*apt install tmux/);
  expect(await bare.owner.post('panes', { view: 'term' })).toMatchObject({ durable: false });
  expect(bare.services.notices.all).toMatchObject([{ text: expect.stringContaining('needs tmux') }]);
});
