// `tandem attach` inside real tmux, over real ssh, with `tandem serve` at the far end.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BOX, startSshd } from '../test/support/machines/sshd';
import { write } from '../test/support/repository/repository';
import { until } from '../test/support/wait';
import { serve } from './support/agents';
import { ELECTRON, PROMPT, ROOT } from './support/app';
import { expect, test } from './support/fixtures';
import { story } from './support/story';

const MODES = [
  'alternate_on',
  'cursor_flag',
  'wrap_flag',
  'keypad_flag',
  'keypad_cursor_flag',
  'mouse_any_flag',
  'mouse_sgr_flag',
];

const scene = story(async ({ app, later, withPuppet }) => {
  const puppet = await withPuppet();
  const sshd = await startSshd();
  later(sshd.stop);
  const env = `TANDEM_HOME='${app.dataFolder}' HOME='${app.home}' ELECTRON_OVERRIDE_DIST_PATH='${dirname(ELECTRON)}'`;
  const run = `echo $$ > '${app.home}/pid'; exec env ${env} '${process.execPath}' '${join(ROOT, 'bin/tandem.js')}' "$@"`;
  write(sshd.home, 'tandem', run);
  const tmux = (...args: string[]) =>
    execFileSync('tmux', ['-u', '-S', join(app.home, 'tmux'), '-f', '/dev/null', ...args], {
      encoding: 'utf8',
    });
  const login = ['ssh', '-t', '-F', sshd.settings['ssh.config'], BOX, 'exec bash -l'];
  tmux('new-session', '-d', '-x', '100', '-y', '21', ...login);
  later(() => tmux('kill-server'));
  const outer = (...flags: string[]) =>
    tmux('capture-pane', '-p', ...flags)
      .split('\n')
      .slice(0, -1);
  const sees = (wanted: RegExp) =>
    until(
      () => outer().join('\n').trimEnd(),
      (text) => wanted.test(text),
    );
  const keys = (...names: string[]) => tmux('send-keys', ...names);
  const type = (text: string) => tmux('send-keys', '-l', text);
  const both = async (shell: string) => {
    const { lines, cursor } = await app.owner.get(`shells/${shell}/screen`);
    const place = tmux('display', '-p', '#{cursor_y} #{cursor_x}').trim();
    return { pane: [lines, `${cursor.row} ${cursor.col}`], outer: [outer().slice(0, -1), place] };
  };
  /** Waits until the pane shows something, and the outer terminal has the same rows and cursor above its status line. */
  const mirrors = async (shell: string, wanted: string | RegExp) => {
    await app.shows(shell, wanted);
    await until(
      () => both(shell),
      (found) => JSON.stringify(found.pane) === JSON.stringify(found.outer),
    );
  };
  /** tmux 3.3 does not tell of marked pastes or focus reports, so the test ends by pasting into `cat`. */
  const modes = () => tmux('display', '-p', MODES.map((name) => `${name}=#{${name}}`).join(' '));
  const stty = () =>
    execFileSync('stty', ['-g', '-F', readFileSync(join(sshd.home, 'tty'), 'utf8').trim()], {
      encoding: 'utf8',
    });
  await sees(/box\$$/);
  type('tty > tty; echo bef""ore\r');
  await sees(/before\nbox\$$/);
  return {
    app,
    puppet,
    tmux,
    outer,
    sees,
    keys,
    type,
    mirrors,
    modes,
    stty,
    found: { modes: modes(), stty: stty() },
    ids: {} as Record<string, string>,
  };
});

test('with no display, plain tandem offers to start and attach, and a key opens a terminal', async () => {
  const { app, sees, keys, type, mirrors, ids } = scene();
  type('sh tandem\r');
  await sees(/Start Tandem in the background.*\[y\/N\]/);
  type('y\r');
  await sees(/There are no panes/);
  app.connect();
  keys('C-]', 'c');
  await sees(/^\$\n/);
  ids.work = (await app.owner.get('panes')).panes[0]!.block_id;
  await app.owner.patch(`panes/${ids.work}`, { title: 'work' });
  await mirrors(ids.work, PROMPT);
});

test("it types as the person, shows colours, and lets none of the terminal's answers through", async () => {
  const { app, outer, sees, type, mirrors, ids } = scene();
  type(String.raw`printf '\e[1;38;2;1;2;3m漢字\e[m red\e[6n'; read -rd R; echo; echo`);
  type('\x1b[?62;4c\x1b]11;rgb:0000/0000/0000\x07\x1b[7;9R');
  type(' fin""e\r');
  await mirrors(ids.work!, /漢字 red.*\nfine\n\$$/);
  expect(outer('-e').join('\n')).toMatch(/\x1b\[1m\x1b\[38;2;1;2;3m漢字/);
  expect((await app.owner.get(`shells/${ids.work}/commands`)).commands).toMatchObject([
    { by: 'human', exit_code: 0 },
  ]);
  type('tandem attach\r');
  await sees(/where an agent could type as you/);
});

test('vim is edited, clicked, pasted into and resized', async () => {
  const { app, tmux, keys, type, mirrors, modes, ids } = scene();
  type(`vim -u NONE -N -n --cmd 'set mouse=a autoindent' ~/note\r`);
  await mirrors(ids.work!, '~\n~');
  expect(modes()).toMatch(/keypad_cursor_flag=1 mouse_any_flag=1/);
  type('i  one\r');
  tmux('set-buffer', 'two\n  three', ';', 'paste-buffer', '-p');
  await mirrors(ids.work!, /^ {2}one\n {2}two\n {2}three\n/);
  type('\x1b[<0;4;1M\x1b[<0;4;1m');
  keys('Right', 'X');
  await mirrors(ids.work!, /^ {2}onXe\n/);
  tmux('resize-window', '-x', '70', '-y', '15');
  await expect.poll(() => app.owner.get(`shells/${ids.work}/screen`)).toMatchObject({ rows: 14, cols: 70 });
  await mirrors(ids.work!, /(~\n){10}-- INSERT/);
  keys('C-c');
  await mirrors(ids.work!, /^(?![^]*INSERT)/);
  type(':wq\r');
  await mirrors(ids.work!, PROMPT);
  expect(readFileSync(join(app.home, 'note'), 'utf8')).toBe('  onXe\n  two\n  three\n');
});

test('it scrolls back, and an agent that holds the drawer is not typed over', async () => {
  const { app, sees, keys, type, mirrors, ids } = scene();
  type('seq 100\r');
  await mirrors(ids.work!, /100\n\$$/);
  keys('C-]', '[', 'PageUp');
  await sees(/^75\n[^]*13 rows back/);
  type('qyes\r');
  await sees(/^y\ny\n/);
  await until(
    async () => (await app.owner.post(`shells/${ids.work}/read`, { tail_lines: 1 })).end,
    (end) => end > 4_000_000,
  );
  keys('C-]', '[');
  await until(
    () => (keys('PageUp'), scene().outer().join('\n')),
    (text) => /[1-9]\d rows back/.test(text),
  );
  keys('q', 'C-c', 'C-]', 'j');
  await sees(/^\$\n[^]*work · drawer/);
  const { shell_id } = (await app.owner.get('panes')).panes[0]!;
  const agent = app.owner.as((await app.owner.post(`panes/${ids.work}/token`)).token);
  await until(
    async () => {
      await agent.post('ptyshell/input', { shell_id, text: '#' });
      type('\x15');
      return scene().outer().join('\n');
    },
    (text) => text.includes('An agent is typing here'),
  );
  keys('C-]', 't');
  await sees(/taken over/);
  type('\x15echo mi""ne\r');
  await mirrors(shell_id!, /mine\n\$$/);
});

test('it goes to the agent that needs the person, answers its question, and sends a message', async () => {
  const { app, puppet, sees, keys, type } = scene();
  await app.owner.post('panes', { view: 'agent', provider: 'puppet', title: 'helper', prompt: 'Clean up' });
  const turn = await puppet.turn();
  turn.say('I will \x1b[6nremove it.');
  turn.ask({ toolCallId: '1', title: 'rm -r build', kind: 'execute', rawInput: { command: 'rm -r build' } });
  await sees(/1 more needs you/);
  keys('C-]', 'w');
  await sees(/idle +work.*\n.*needs you +helper/);
  keys('C-]', 'k');
  await sees(/> Clean up\n\nI will .*remove it[^]*helper · asks/);
  type('y');
  await sees(/> y\n/);
  keys('C-]', 'a');
  await sees(/rm -r build[^]*y allows/);
  expect((await app.owner.get('approvals')).approvals).toHaveLength(1);
  type('y');
  await expect.poll(async () => (await app.owner.get('approvals')).approvals).toEqual([]);
  turn.end();
  type('es, thanks\r');
  const next = await puppet.turn();
  expect(next.prompt).toMatch(/^yes, thanks/);
  next.say('Welcome.');
  next.end();
  await sees(/Welcome\.[^]*helper · done/);
});

test('it comes back after the server is killed, and detaching leaves the terminal as it was', async () => {
  const { app, sees, keys, type, mirrors, modes, stty, found, ids } = scene();
  keys('C-]', 'n');
  await mirrors(ids.work!, /\^C\n\$$/);
  await app.end('SIGKILL');
  await sees(/not answering/);
  await serve(app);
  await mirrors(ids.work!, /restored.*\n\$$/);
  type('echo ba""ck\r');
  await mirrors(ids.work!, /back\n\$$/);
  keys('C-]', 'd');
  await sees(/Detached.*\nbox\$$/);
  expect({ modes: modes(), stty: stty() }).toEqual(found);
});

test('SIGTERM in the middle of a full-screen program leaves it as it was, too', async () => {
  const { app, tmux, sees, type, mirrors, modes, stty, found, ids } = scene();
  type(
    `bind 'set enable-bracketed-paste off'; clear; echo ear""lier; sh tandem attach --pane WORK; echo "code $?"; cat -v\r`,
  );
  await mirrors(ids.work!, /back\n\$$/);
  type(String.raw`printf '\e[?1049h\e[?1003h\e[?25l\e[?1h\e=\e[4 q\e[Hfull'; cat -v` + '\r');
  await sees(/^full\n/);
  expect(modes()).toMatch(/cursor_flag=0 .*keypad_flag=1 keypad_cursor_flag=1 mouse_any_flag=1/);
  // This program has asked for clicks in the oldest form.
  type('\x1b[<0;2;3M');
  await sees(/^full\^\[\[M "#\n/);
  process.kill(Number(readFileSync(join(app.home, 'pid'), 'utf8')));
  await sees(/^earlier\ncode 143$/);
  tmux('set-buffer', 'plain\n', ';', 'paste-buffer', '-p');
  await sees(/code 143\nplain\nplain$/);
  type('\x04');
  await sees(/box\$$/);
  expect({ modes: modes(), stty: stty() }).toEqual(found);
});
