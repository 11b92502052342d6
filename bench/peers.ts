// The terminals that Tandem is measured against, each with a login bash of the same size and scrollback.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as pty from 'node-pty';
import { until } from '../test/support/wait.ts';
import { SIZE } from './loads.ts';
import type { Env, Running } from './tandem.ts';

export interface Contender {
  type(text: string): Promise<unknown>;
  screen(): Promise<string>;
  close(): Promise<unknown>;
}

export const SCROLLBACK = 5000;
/** `npm run bench` installs it apart from the system's, which may be years older. */
export const TMUX = process.env.BENCH_TMUX ?? 'tmux';

const run = async (env: Env, file: string, ...args: string[]) =>
  (await promisify(execFile)(file, args, { env })).stdout;

/** A program on a terminal that nothing draws. `tail` is the last that it printed. */
export function onPty(env: Env, file: string, args: string[]) {
  const terminal = pty.spawn(file, args, {
    ...SIZE,
    env: { ...env, TERM: 'xterm-256color' },
    encoding: null,
  });
  let chunks: Buffer[] = [];
  terminal.onData((bytes) => {
    if (chunks.length > 400) chunks = chunks.slice(-200);
    chunks.push(bytes as unknown as Buffer);
  });
  return { terminal, tail: () => Buffer.concat(chunks).subarray(-8192).toString() };
}

/** It only reads, and so is the most that anything could do. */
export function rawPty(env: Env): Contender {
  const { terminal, tail } = onPty(env, 'bash', ['-l']);
  return {
    type: async (text) => terminal.write(text),
    screen: async () =>
      tail()
        .replaceAll(/\x1b\[\d+;1H/g, '\n')
        .replaceAll(/\x1b\[[\d;?]*\w|\r/g, ''),
    close: async () => terminal.kill(),
  };
}

export async function tandemPane({ owner }: Running): Promise<Contender & { id: string }> {
  const { block_id: id } = await owner.post('panes', { view: 'term', ...SIZE });
  return {
    id,
    type: (text) => owner.post(`shells/${id}/keys`, { text }),
    screen: async () => (await owner.get(`shells/${id}/screen`)).lines.join('\n'),
    close: () => owner.delete(`panes/${id}`),
  };
}

export async function tmux(env: Env) {
  const config = join(env.HOME!, 'tmux.conf');
  writeFileSync(config, `set -g history-limit ${SCROLLBACK}\nset -g status off\nset -g escape-time 0\n`);
  const options = ['-u', '-S', join(env.HOME!, 'tmux.sock'), '-f', config];
  const ask = (...args: string[]) => run(env, TMUX, ...options, ...args);
  await ask('new', '-d', '-x', String(SIZE.cols), '-y', String(SIZE.rows));
  return {
    options,
    ask,
    type: (text: string) => ask('send-keys', '-l', text),
    screen: () => ask('capture-pane', '-p'),
    close: () => ask('kill-server'),
  };
}

/** It needs a client to have a size, and to give its screen. */
export async function zellij(outer: Env): Promise<Contender> {
  const home = outer.HOME!;
  const [config, layout, dump] = ['zellij.kdl', 'layout.kdl', 'zellij.txt'].map((name) =>
    join(home, name),
  ) as [string, string, string];
  const env = { ...outer, ZELLIJ_SOCKET_DIR: join(home, 'zellij'), ZELLIJ_CONFIG_FILE: config, TMPDIR: home };
  const settings = [
    'pane_frames false',
    'show_startup_tips false',
    'show_release_notes false',
    'session_serialization false',
  ];
  writeFileSync(config, [...settings, `scroll_buffer_size ${SCROLLBACK}`].join('\n'));
  writeFileSync(layout, 'layout {\n  pane borderless=true command="bash" { args "-l"; }\n}\n');
  const { terminal, tail } = onPty(env, 'zellij', [
    '--session',
    'bench',
    '--new-session-with-layout',
    layout,
  ]);
  await until(tail, (text) => text.includes('$'));
  return {
    type: async (text) => terminal.write(text),
    screen: () =>
      run(env, 'zellij', '--session', 'bench', 'action', 'dump-screen', dump).then(() =>
        readFileSync(dump, 'utf8'),
      ),
    close: () => run(env, 'zellij', 'kill-session', 'bench').finally(() => terminal.kill()),
  };
}
