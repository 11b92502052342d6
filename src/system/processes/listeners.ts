// The TCP ports on which this machine's processes listen.
import { open, readdir, readlink } from 'node:fs/promises';
import { tolerate } from '../errors';
import type { System } from '../system';

export interface Listener {
  /** It differs for another socket, even one on the same port. */
  id: string;
  port: number;
  /** Linux does not say which process has it. `socketsOf` finds that out. */
  pid?: number;
}

const OUT_OF_REACH = ['ENOENT', 'ESRCH', 'EACCES', 'EPERM'];
/** `lsof` exits with 1 when nothing listens. */
const NO_ANSWER = [1, 'ENOENT'];
const LINUX_ROW = /^ *\d+: \w+:(\w+) \S+ (\w+) \S+ \S+ \S+ +\d+ +\d+ (\d+)/;
const LISTENING = '0A';

/** The kernel lists listening sockets first, so the thousands of connections that may follow are not read. */
async function linuxTable(path: string): Promise<Listener[]> {
  await using file = await open(path).catch(tolerate(OUT_OF_REACH));
  const found: Listener[] = [];
  for await (const line of file?.readLines({ highWaterMark: 4096, autoClose: false }) ?? []) {
    const [, port = '', state, id = ''] = LINUX_ROW.exec(line) ?? [];
    if (state === LISTENING) found.push({ id, port: Number.parseInt(port, 16) });
    else if (state) break;
  }
  return found;
}

export async function listListeners(system: System): Promise<Listener[]> {
  if (system.os === 'linux')
    return (await Promise.all(['/proc/net/tcp', '/proc/net/tcp6'].map(linuxTable))).flat();
  const ask = async (file: string, args: string[]): Promise<string> =>
    (await system.run(file, args).catch(tolerate(NO_ANSWER))) ?? '';
  const listener = (pid = '', port = ''): Listener => ({
    id: `${pid} ${port}`,
    pid: Number(pid),
    port: Number(port),
  });
  // The state's name is in the user's language, but only a listening socket has a peer with port 0.
  if (system.os === 'windows')
    return Array.from(
      (await ask('netstat', ['-ano'])).matchAll(/^ *TCP +\S+:(\d+) +\S+:0 +.*? (\d+)\r?$/gm),
      ([, port, pid]) => listener(pid, port),
    );
  const processes = (await ask('/usr/sbin/lsof', ['-nP', '-iTCP', '-sTCP:LISTEN', '-Fpn'])).split(/^p/m);
  return processes.flatMap((text) =>
    Array.from(text.matchAll(/^n.*:(\d+)$/gm), ([, port]) => listener(text.split('\n')[0], port)),
  );
}

/** Those of `listeners` that a process has. */
export async function socketsOf(
  system: System,
  pid: number,
  listeners: readonly Listener[],
): Promise<Listener[]> {
  if (system.os !== 'linux') return listeners.filter((listener) => listener.pid === pid);
  const folder = `/proc/${pid}/fd`;
  const descriptors = (await readdir(folder).catch(tolerate(OUT_OF_REACH))) ?? [];
  const held = new Set(
    await Promise.all(descriptors.map((name) => readlink(`${folder}/${name}`).catch(tolerate(OUT_OF_REACH)))),
  );
  return listeners.filter(({ id }) => held.has(`socket:[${id}]`));
}
