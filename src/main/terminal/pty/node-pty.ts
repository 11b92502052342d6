// The only file that touches node-pty, and so the only one to review when its pinned version changes. On Unix
// it uses the native binding alone: the JavaScript around it drops a process's last output, ties IUTF8 to
// decoding, and spins on input that is not being read.
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { dirname, resolve } from 'node:path';
import type * as NodePty from 'node-pty';
import type { Size } from '@shared/size';
import type { Appearance } from '@shared/terminal/appearance';
import { argumentLine, type Invocation } from '@system/windows-command';
import type { PtyRequest } from './request';

/** A process on a Unix PTY. Whoever receives this owns the descriptor, which does not block. */
export interface ForkedPty {
  pid: number;
  descriptor: number;
  device: string;
  resize(size: Size, cell?: Appearance['cell']): void;
}

/** A process on a Windows pseudoconsole. */
export interface Conpty {
  /** 0 until the console has connected. */
  pid(): number;
  /** Bytes that were written and that the console has not yet taken. */
  unsent(): number;
  onText(listener: (text: string) => void): void;
  /** The process has ended. Its last output may be yet to come. */
  onEnded(listener: (code: number) => void): void;
  /** The console has closed, which takes as long as any program still uses it. */
  onClosed(listener: (code: number | undefined) => void): void;
  write(bytes: Buffer): void;
  setPaused(paused: boolean): void;
  resize(size: Size): void;
  /** Closes the console, which ends every program that uses it. */
  kill(): void;
}

interface UnixBinding {
  fork(
    file: string,
    args: readonly string[],
    env: string[],
    cwd: string,
    cols: number,
    rows: number,
    uid: number,
    gid: number,
    utf8: boolean,
    helper: string,
    exited: (code: number, signal: number) => void,
  ): { fd: number; pid: number; pty: string };
  resize(fd: number, cols: number, rows: number, width: number, height: number): void;
}

interface BindingLoader {
  loadNativeModule(name: 'pty'): { dir: string; module: UnixBinding };
}

interface WindowsTerminal extends NodePty.IPty {
  _agent: {
    innerPid: number;
    inSocket: Socket;
    outSocket: Socket;
    kill(): void;
    _$onProcessExit(code: number): void;
    _conoutSocketWorker: { dispose(): void };
  };
}

const load = createRequire(import.meta.url);
const SAME_USER = -1;

export function forkPty(
  { file, args, cwd, env, size }: PtyRequest,
  exited: (code: number) => void,
): ForkedPty {
  const loader = 'node-pty/lib/utils.js';
  const { dir, module: binding } = (load(loader) as BindingLoader).loadNativeModule('pty');
  // macOS starts the program through this executable, which cannot run from inside an archive.
  const helper = resolve(dirname(load.resolve(loader)), dir, 'spawn-helper').replace(
    /\.asar(?=\/)/,
    '.asar.unpacked',
  );
  const { fd, pid, pty } = binding.fork(
    file,
    args,
    Object.entries({ ...env, PWD: cwd }).map(([name, value]) => `${name}=${value}`),
    cwd,
    size.cols,
    size.rows,
    SAME_USER,
    SAME_USER,
    true,
    helper,
    (code, signal) => exited(signal === 0 ? code : 128 + signal),
  );
  return {
    pid,
    descriptor: fd,
    device: pty,
    resize: ({ cols, rows }, { width, height } = { width: 0, height: 0 }) =>
      binding.resize(fd, cols, rows, cols * Math.round(width), rows * Math.round(height)),
  };
}

export function startConpty(request: PtyRequest & Invocation): Conpty {
  const { file, cwd, env, size } = request;
  const { spawn } = load('node-pty') as typeof NodePty;
  // Given a list, node-pty would split an argument that begins and ends with a quote.
  const terminal = spawn(file, argumentLine(request), {
    cwd,
    env,
    ...size,
    // Windows' own ConPTY sends marks ahead of the text before them, and drops long ones. node-pty's passes all in order.
    useConptyDll: true,
    // The console would otherwise take the cursor to be at the top, and draw over a restored screen.
    conptyInheritCursor: true,
  }) as WindowsTerminal;
  const agent = terminal._agent;
  // A broken pipe means that the console has gone, which the exit reports. Unheard, it would end the app.
  agent.inSocket.on('error', () => agent.inSocket.destroy());
  agent.outSocket.on('error', () => agent.outSocket.destroy());
  // node-pty leaves these open, and the thread that reads the console would keep Tandem from ending.
  const release = (): void => {
    agent.inSocket.destroy();
    agent._conoutSocketWorker.dispose();
  };
  terminal.onExit(release);
  return {
    pid: () => agent.innerPid,
    unsent: () => agent.inSocket.writableLength,
    onText: (listener) => terminal.onData(listener),
    onEnded: (listener) => {
      const record = agent._$onProcessExit.bind(agent);
      agent._$onProcessExit = (code) => {
        record(code);
        listener(code);
      };
    },
    onClosed: (listener) => terminal.onExit(({ exitCode }) => listener(exitCode)),
    write: (bytes) => terminal.write(bytes),
    setPaused: (paused) => (paused ? terminal.pause() : terminal.resume()),
    resize: ({ cols, rows }) => terminal.resize(cols, rows),
    // The terminal's own `kill` would wait for the first output.
    kill: () => {
      agent.kill();
      release();
    },
  };
}
