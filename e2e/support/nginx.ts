// Real nginx on loopback, with the manual's own `location` block, before a Tandem.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { isListening } from '../../test/support/listening';
import { until } from '../../test/support/wait';
import { ROOT } from './app';

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/**
 * Without `upgrades` it passes no WebSocket, which is nginx's default. Gives the function that kills it, which cuts
 * every connection as a failing network would.
 */
export async function startNginx(
  folder: string,
  port: number,
  upstream: string,
  upgrades: boolean,
): Promise<() => Promise<void>> {
  const manual = readFileSync(join(ROOT, 'docs/remote.md'), 'utf8');
  const whole = /location \/ \{[^}]+\}/.exec(manual)![0].replace(/http:\/\/127\.0\.0\.1:\d+/, upstream);
  const location = upgrades ? whole : whole.replaceAll(/proxy_set_header (Upgrade|Connection) .*/g, '');
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events {}
     http { access_log access.log; ${temporary.join(' ')} server { listen 127.0.0.1:${port}; ${location} } }`,
  );
  const child = spawn('/usr/sbin/nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'error.log'], {
    stdio: 'inherit',
  });
  const exited = once(child, 'exit');
  await until(
    () => isListening(port),
    (up) => up,
  );
  return async () => {
    child.kill('SIGKILL');
    await exited;
  };
}
