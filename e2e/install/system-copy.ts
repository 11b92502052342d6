// A throwaway copy of this system, in which dpkg can install as root: an overlay on `/` whose changes are in memory,
// in mount and process namespaces of its own. It is a chroot, so as on Ubuntu 24.04 its users cannot make namespaces.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Ran {
  code: number;
  /** Its output and then its errors. */
  text: string;
}

export interface SystemCopy {
  /** Runs an sh script as root. */
  root(script: string): Promise<Ran>;
  /** Runs an sh script as an ordinary user, at home, with a display. */
  user(script: string): Promise<Ran>;
  /** Ends its processes and discards it. */
  stop(): Promise<void>;
}

const PATH = 'PATH=/usr/sbin:/usr/bin:/sbin:/bin';
const USER = 'tandem-test';

/** It lasts until its input closes. The shell stays as the first process, which must collect orphans. */
const START = `set -e
cd "$1"; mount -t tmpfs changes .; cd "$1"; mkdir upper work root
mount -t overlay copy -o lowerdir=/,upperdir=upper,workdir=work root
mount -t proc proc root/proc; mount --rbind /dev root/dev; mount --rbind /sys root/sys
mkdir root/given; mount --bind -o ro "$2" root/given
exec chroot root sh -ec 'useradd --create-home --shell /bin/bash ${USER}; echo ready; cat; exit'`;

const asRoot = (...argv: string[]) =>
  (process.getuid!() === 0 ? argv : ['sudo', '-n', ...argv]) as [string, ...string[]];

/** The folder `given` is at `/given` there. */
export async function copySystem(given: string): Promise<SystemCopy> {
  const folder = mkdtempSync(join(tmpdir(), 'tandem-system-'));
  // The outer shell says its pid, which `unshare` then has.
  const unshare = ['sh', '-c', 'echo $$; exec "$@"', 'sh', 'unshare', '--mount', '--pid', '--kill-child'];
  const [file, ...args] = asRoot('env', PATH, ...unshare, 'sh', '-c', START, 'sh', folder, given);
  const holder = spawn(file, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = once(holder, 'exit');
  let said = '';
  for await (const text of holder.stdout.iterator({ destroyOnReturn: false }))
    if ((said += text).includes('ready')) break;
  if (!said.includes('ready')) throw new Error('Copying the system needs root, or sudo with no password.');
  const pid = Number.parseInt(said);
  const first = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim();

  const run = (...argv: string[]) =>
    new Promise<Ran>((resolve) => {
      const enter = ['nsenter', `--target=${first}`, '--mount', '--pid', '--root', '--wd'];
      const [program, ...words] = asRoot(...enter, 'env', '-i', PATH, 'LANG=C.UTF-8', ...argv);
      execFile(program, words, (error, output, errors) =>
        resolve({ code: error ? Number(error.code ?? 1) : 0, text: output + errors }),
      );
    });
  const session = [`HOME=/home/${USER}`, 'SHELL=/bin/bash', `DISPLAY=${process.env.DISPLAY}`];
  const become = ['setpriv', `--reuid=${USER}`, `--regid=${USER}`, '--init-groups'];
  return {
    root: (script) => run('sh', '-ec', script),
    user: (script) => run(...session, ...become, 'sh', '-ec', `cd; ${script}`),
    async stop() {
      holder.stdin.end();
      await exited;
      rmdirSync(folder);
    },
  };
}
