// A container engine for the real `docker` client. It is a stand-in on a socket of the test's own, whose containers
// are folders and whose `exec` is a real PTY, unless TANDEM_TEST_IMAGE names an image to run on a real engine.
import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import * as pty from 'node-pty';

export interface Engine {
  /** For the client. */
  env: Record<string, string>;
  image: string;
  /** Gives the new container's name. */
  start(options?: { bash?: boolean }): Promise<string>;
  /** Kills all that runs in it. */
  kill(name: string): Promise<unknown>;
  /** Runs a script in it with the real client, and gives what that printed. */
  exec(name: string, script: string): Promise<string>;
  stop(): Promise<unknown>;
}

const newName = () => `tandem-test-${randomBytes(4).toString('hex')}`;

const docker = async (env: object, ...args: string[]) =>
  (await promisify(execFile)('docker', args, { env: { ...process.env, ...env } })).stdout;

function realEngine(image: string): Engine {
  const { DOCKER_HOST = 'unix:///var/run/docker.sock' } = process.env;
  const env = { DOCKER_HOST };
  const names: string[] = [];
  return {
    env,
    image,
    async start({ bash = true } = {}) {
      const name = newName();
      names.push(name);
      await docker(env, 'run', '--detach', '--init', `--name=${name}`, image, 'sleep', '3600');
      if (!bash) await docker(env, 'exec', name, 'rm', '-f', '/bin/bash', '/usr/bin/bash');
      return name;
    },
    kill: (name) => docker(env, 'kill', name),
    exec: (name, script) => docker(env, 'exec', name, 'sh', '-c', script),
    stop: () => docker(env, 'rm', '--force', ...names),
  };
}

interface Container {
  running: boolean;
  env: Record<string, string>;
}

interface Exec {
  container: Container;
  config: { Cmd: string[]; Tty: boolean; ConsoleSize?: [number, number] };
  terminal?: pty.IPty;
  code?: number;
}

/** A container's processes are those with its folder in their environment. */
function killAll({ env }: Container) {
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    try {
      if (readFileSync(`/proc/${pid}/environ`, 'utf8').includes(`CONTAINER=${env.CONTAINER}\0`))
        process.kill(Number(pid), 'SIGKILL');
    } catch {
      // It has gone, or is another user's.
    }
  }
}

/** Like the real one, it leaves the process running when the client goes away. */
function attach(exec: Exec, socket: Duplex) {
  const {
    Cmd: [file = '', ...args],
    Tty,
    ConsoleSize: [rows, cols] = [24, 80],
  } = exec.config;
  const { env } = exec.container;
  const type = Tty ? 'raw' : 'multiplexed';
  socket.write(
    `HTTP/1.1 101 UPGRADED\r\nContent-Type: application/vnd.docker.${type}-stream\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n`,
  );
  const finish = (code: number) => {
    exec.code = code;
    socket.end();
  };
  if (Tty) {
    const terminal = pty.spawn(file, args, {
      env,
      cwd: env.HOME,
      rows: rows || 24,
      cols: cols || 80,
      encoding: null,
    });
    exec.terminal = terminal;
    terminal.onData((bytes) => socket.writable && socket.write(bytes));
    terminal.onExit(({ exitCode, signal }) => finish(signal ? 128 + signal : exitCode));
    socket.on('data', (bytes) => exec.code === undefined && terminal.write(bytes));
    return;
  }
  const child = spawn(file, args, { env, cwd: env.HOME, detached: true });
  [child.stdout, child.stderr].forEach((stream, index) =>
    stream.on('data', (bytes: Buffer) => {
      const header = Buffer.of(index + 1, 0, 0, 0, 0, 0, 0, 0);
      header.writeUInt32BE(bytes.length, 4);
      if (socket.writable) socket.write(Buffer.concat([header, bytes]));
    }),
  );
  socket.pipe(child.stdin).on('error', () => socket.resume());
  child.on('close', (code) => finish(code ?? 137));
}

async function standIn(): Promise<Engine> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tandem-engine-')));
  const image = 'stand-in:1';
  const containers = new Map<string, Container>();
  const execs = new Map<string, Exec>();

  async function answer(request: IncomingMessage): Promise<[number, unknown]> {
    const { pathname, searchParams } = new URL(request.url!, 'http://engine');
    const [kind, name = '', verb] = pathname.replace(/^(\/v[\d.]+)?\//, '').split('/');
    if (kind === '_ping') return [200, 'OK'];
    if (kind === 'containers' && name === 'json')
      return [
        200,
        [...containers].flatMap(([id, { running }]) =>
          running ? { Id: id, Names: [`/${id}`], Image: image } : [],
        ),
      ];
    if (kind === 'exec') {
      const exec = execs.get(name)!;
      if (verb === 'resize' && exec.code === undefined)
        exec.terminal?.resize(Number(searchParams.get('w')), Number(searchParams.get('h')));
      return [200, { Running: exec.code === undefined, ExitCode: exec.code }];
    }
    const container = containers.get(name);
    if (!container) return [404, { message: `No such container: ${name}` }];
    const { running } = container;
    if (verb === 'json')
      return [
        200,
        {
          Id: name,
          State: { Status: running ? 'running' : 'exited', Running: running, ExitCode: running ? 0 : 137 },
        },
      ];
    if (!running) return [409, { message: `container ${name} is not running` }];
    const Id = newName();
    execs.set(Id, { container, config: (await json(request)) as Exec['config'] });
    return [201, { Id }];
  }

  const server = createServer((request, response) => {
    void answer(request).then(([status, body]) =>
      response
        .writeHead(status, { 'Content-Type': 'application/json', 'Api-Version': '1.47' })
        .end(JSON.stringify(body)),
    );
  });
  server.on('upgrade', (request, socket, head) => {
    // The request's body comes first, and says nothing new.
    let left = Number(request.headers['content-length']) - head.length;
    const begin = () => attach(execs.get(request.url!.split('/').at(-2)!)!, socket.off('data', skip));
    const skip = (bytes: Buffer) => (left -= bytes.length) <= 0 && begin();
    socket.on('error', () => socket.destroy()).on('data', skip);
    if (left <= 0) begin();
  });
  const socket = join(folder, 'engine.sock');
  await once(server.listen(socket), 'listening');
  const env = { DOCKER_HOST: `unix://${socket}` };

  return {
    env,
    image,
    async start({ bash = true } = {}) {
      const name = newName();
      const home = join(folder, name);
      const bin = join(home, 'bin');
      mkdirSync(bin, { recursive: true });
      writeFileSync(join(home, '.profile'), `PS1='$ '\nunset HISTFILE PROMPT_COMMAND\n`);
      for (const tool of bash ? [] : ['sh', 'cat', 'mktemp', 'rm', 'stty', 'grep', 'cut', 'sleep', 'tr'])
        symlinkSync(`/usr/bin/${tool}`, join(bin, tool));
      const PATH = bash ? '/usr/bin:/bin' : bin;
      containers.set(name, {
        running: true,
        env: { PATH, HOME: home, TMPDIR: home, CONTAINER: home, TERM: 'xterm' },
      });
      return name;
    },
    async kill(name) {
      const container = containers.get(name)!;
      container.running = false;
      killAll(container);
    },
    exec: (name, script) => docker(env, 'exec', name, 'sh', '-c', script),
    async stop() {
      containers.forEach(killAll);
      server.close();
      server.closeAllConnections();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

export async function startEngine(): Promise<Engine> {
  const image = process.env.TANDEM_TEST_IMAGE;
  return image ? realEngine(image) : standIn();
}

/** A script that says whether a process in a container is alive. */
export const livenessOf = (pid: string | number) =>
  `grep -qs '^State:.[^Z]' /proc/${pid}/status && echo alive || echo gone`;
