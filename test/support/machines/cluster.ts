// A cluster for the real `kubectl`. It is a stand-in on a loopback port, with one pod, whose `exec` runs here.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import * as pty from 'node-pty';
import { onTestFinished } from 'vitest';
import { type WebSocket, WebSocketServer } from 'ws';
import { scratchFolder } from '../system/scratch';

/** What nginx allows a URL, where it stands in front of a cluster. */
const PROXY_LIMIT_BYTES = 8192;

const named = (...names: string[]) => names.map((name) => ({ name }));

const ANSWERS: Record<string, object> = {
  '/api': { kind: 'APIVersions', versions: ['v1'] },
  '/apis': { kind: 'APIGroupList', groups: [] },
  '/api/v1': {
    groupVersion: 'v1',
    resources: [{ name: 'pods', singularName: 'pod', namespaced: true, kind: 'Pod', verbs: ['get'] }],
  },
  '/api/v1/namespaces/prod/pods/web': {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'web', namespace: 'prod' },
    spec: {
      containers: named('app', 'side'),
      initContainers: named('proxy'),
      ephemeralContainers: named('debugger'),
    },
    status: { phase: 'Running' },
  },
};
const NOT_FOUND = { apiVersion: 'v1', kind: 'Status', status: 'Failure', reason: 'NotFound', code: 404 };

/** The first byte of each message, in the protocol `v5.channel.k8s.io`. */
const CHANNEL = { input: 0, output: 1, errors: 2, status: 3, size: 4, close: 255 };

function exec(socket: WebSocket, query: URLSearchParams, home: string) {
  const [file = '', ...args] = query.getAll('command');
  const env = { PATH: '/usr/bin:/bin', HOME: home, TERM: 'xterm', CONTAINER: query.get('container')! };
  const send = (channel: number) => (data: string | Buffer) =>
    socket.send(Buffer.concat([Buffer.of(channel), Buffer.from(data)]));
  const finish = (code: number) => {
    const causes = [{ reason: 'ExitCode', message: String(code) }];
    const failure = { status: 'Failure', reason: 'NonZeroExitCode', details: { causes } };
    send(CHANNEL.status)(JSON.stringify(code === 0 ? { status: 'Success' } : failure));
    socket.close(1000);
  };
  const on = (channel: number, use: (data: Buffer) => void) =>
    socket.on('message', (data: Buffer) => data[0] === channel && use(data.subarray(1)));

  if (query.get('tty') === 'true') {
    const terminal = pty.spawn(file, args, { env, cwd: home, encoding: null });
    terminal.onData(send(CHANNEL.output));
    terminal.onExit(({ exitCode }) => finish(exitCode));
    on(CHANNEL.input, (data) => terminal.write(data));
    on(CHANNEL.size, (data) => {
      const { Width, Height } = JSON.parse(data.toString());
      terminal.resize(Width, Height);
    });
    socket.on('close', () => terminal.kill());
    return;
  }
  const child = spawn(file, args, { env, cwd: home, detached: true });
  child.stdout.on('data', send(CHANNEL.output));
  child.stderr.on('data', send(CHANNEL.errors));
  child.stdin.on('error', () => undefined);
  child.on('close', (code) => finish(code ?? 137));
  on(CHANNEL.input, (data) => child.stdin.write(data));
  on(CHANNEL.close, () => child.stdin.end());
}

/** `requests` has the path of each that was made. */
export async function startCluster() {
  const home = scratchFolder();
  const requests: string[] = [];
  const server = createServer({ maxHeaderSize: PROXY_LIMIT_BYTES }, (request, response) => {
    const { pathname } = new URL(request.url!, 'http://cluster');
    requests.push(pathname);
    response
      .writeHead(pathname in ANSWERS ? 200 : 404, { 'Content-Type': 'application/json' })
      .end(JSON.stringify(ANSWERS[pathname] ?? { ...NOT_FOUND, message: 'not found' }));
  });
  new WebSocketServer({ server }).on('connection', (socket, { url }) =>
    exec(socket, new URL(url!, 'http://cluster').searchParams, home),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());

  const config = {
    'current-context': 'test',
    contexts: [{ name: 'test', context: { cluster: 'test' } }],
    clusters: [
      { name: 'test', cluster: { server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` } },
    ],
  };
  writeFileSync(join(home, 'config'), JSON.stringify(config));
  return { requests, env: { KUBECONFIG: join(home, 'config') } };
}
