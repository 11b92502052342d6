// Records real programs for the snapshot tests: `node test/support/screen/record.js`.
// Each runs on made-up files and with a bare environment, so nothing of the machine is recorded.
import { spawn as spawnChild } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { spawn } from 'node-pty';

/** Long enough for a program to draw what a key did. */
const KEY_PAUSE_MS = 250;
const SIZE = { rows: 16, cols: 60 };

const home = mkdtempSync(join(tmpdir(), 'recording-'));
const env = { PATH: process.env.PATH, HOME: home, TERM: 'xterm-256color', LANG: 'C.UTF-8', PS1: '$ ' };
const numbered = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join('');

const FILES = {
  'sums.c': numbered(
    60,
    (n) => `int add${n}(int x) {\treturn x + ${n}; } /* 足し算 ${'and more '.repeat(n % 6)}*/`,
  ),
  'wide.txt': numbered(
    24,
    (n) =>
      `\x1b[3${n % 7}m${'x'.repeat(n % 3)}${'漢字と한글 👍🏽 ❤️ 👩‍💻 🇯🇵 e\u0301 '.repeat(1 + (n % 4))}\x1b[m|`,
  ),
  // Only the pid, state, CPU and command columns, and no meters that describe the machine.
  htoprc: 'fields=0 2 46 1\nleft_meters=Blank\nleft_meter_modes=2\nright_meters=Blank\nright_meter_modes=2\n',
};

async function record(name, [program, ...args], keys) {
  const pty = spawn(program, args, { ...SIZE, cwd: home, env: { ...env, HTOPRC: 'htoprc' }, encoding: null });
  const chunks = [];
  pty.onData((chunk) => chunks.push(chunk));
  const exited = new Promise((resolve) => pty.onExit(resolve));
  await delay(4 * KEY_PAUSE_MS);
  for (const key of keys) {
    pty.write(key);
    await delay(KEY_PAUSE_MS);
  }
  await exited;
  writeFileSync(join(import.meta.dirname, 'recordings', `${name}.bin`), Buffer.concat(chunks));
}

for (const [name, text] of Object.entries(FILES)) writeFileSync(join(home, name), text);
const sleeper = spawnChild('sleep', ['60']);
try {
  const vim = ['vim', '--clean', '-n', '-c', 'set number cursorline mouse=a', 'sums.c'];
  await Promise.all([
    record('vim', vim, [
      ':split\r',
      '\x05\x05',
      '\x19',
      ':vsplit\r',
      '\x04',
      'o// 👍🏽 漢字\x1b',
      'Vjj',
      'd',
      ':qa!\r',
    ]),
    record(
      'htop',
      ['htop', '-d', '3', '-p', String(sleeper.pid)],
      ['t', ' ', '/sle', '\r', '>', '\x1bOB', '\r', 'q'],
    ),
    record('less', ['less', '-R', 'wide.txt'], ['j', 'j', ' ', 'k', 'k', '/한글\r', 'G', 'q']),
    record(
      'wide',
      ['bash', '--norc'],
      ['cat wide.txt\r', `echo ${'日本語✅'.repeat(9)}`, '\x01\x06\x06\x06\x06\x06é', '\r', 'exit\r'],
    ),
  ]);
} finally {
  sleeper.kill();
  rmSync(home, { recursive: true });
}
