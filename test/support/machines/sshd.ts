// A real sshd on loopback, with keys, config and a HOME of its own. It imports only Node, so Playwright can use it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { endDurables, REMOTE_DURABLES } from './leftovers.ts';

export interface SshdOptions {
  /** For the client's key. */
  passphrase?: string;
  /** The client has not seen the host's key. */
  unknownHost?: boolean;
  /** What SHELL says there. */
  shell?: string;
  /** The server is Dropbear, in place of OpenSSH. */
  dropbear?: boolean;
}

/** The alias under which the client's config knows it. As `behind`, it is reached with itself as a jump host. */
export const BOX = 'box';

function makeKey(path: string, passphrase = ''): string {
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-a', '1', '-N', passphrase, '-C', '', '-f', path]);
  return readFileSync(`${path}.pub`, 'utf8');
}

function makeDropbearKey(path: string): string {
  const printed = execFileSync('dropbearkey', ['-t', 'ed25519', '-f', path], {
    encoding: 'utf8',
    stdio: 'pipe',
  });
  return /^ssh-ed25519 \S+/m.exec(printed)![0];
}

/** Dropbear has no setting for a user's HOME, keys or shell, so nss_wrapper gives it a user database of the test's. */
function asDropbear(at: (name: string) => string, shell: string) {
  const { username, uid, gid } = userInfo();
  mkdirSync(at('home/.ssh'), { mode: 0o700 });
  writeFileSync(at('home/.ssh/authorized_keys'), readFileSync(at('authorized_keys')), { mode: 0o600 });
  writeFileSync(at('passwd'), `${username}:x:${uid}:${gid}::${at('home')}:${shell}\n`);
  return {
    file: '/usr/sbin/dropbear',
    args: ['-i', '-m', '-s', '-r', at('host_key')],
    env: {
      LD_PRELOAD: 'libnss_wrapper.so',
      NSS_WRAPPER_PASSWD: at('passwd'),
      NSS_WRAPPER_GROUP: '/etc/group',
    },
  };
}

/** Each connection gets an `sshd -i` of its own, so the port is never in doubt and a test can drop them all. */
export async function startSshd({
  passphrase,
  unknownHost,
  dropbear,
  shell = '/bin/bash',
}: SshdOptions = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tandem-sshd-')));
  const at = (name: string) => join(folder, name);
  const home = at('home');
  const temporary = at('tmp');
  mkdirSync(home);
  mkdirSync(temporary);
  writeFileSync(join(home, '.bash_profile'), `PS1='box$ '\nunset HISTFILE PROMPT_COMMAND\n`);
  // As root, sshd wants its empty privilege-separation folder, which a service manager would have made.
  if (process.getuid?.() === 0 && !existsSync('/run/sshd'))
    mkdirSync('/run/sshd', { recursive: true, mode: 0o755 });
  const hostKey = dropbear ? makeDropbearKey(at('host_key')) : makeKey(at('host_key'));
  writeFileSync(at('authorized_keys'), makeKey(at('key'), passphrase));
  writeFileSync(at('known_hosts'), unknownHost ? '' : `${BOX} ${hostKey}`);
  writeFileSync(
    at('sshd_config'),
    [
      `HostKey ${at('host_key')}`,
      `AuthorizedKeysFile ${at('authorized_keys')}`,
      'AuthenticationMethods publickey',
      'StrictModes no',
      'UsePAM no',
      'PrintMotd no',
      'PrintLastLog no',
      'PermitUserRC no',
      `SetEnv HOME=${home} SHELL=${shell} TMPDIR=${temporary} TMUX_TMPDIR=${folder} LANG=C.UTF-8`,
      `ForceCommand cd && exec ${shell} -c "$SSH_ORIGINAL_COMMAND"`,
    ].join('\n'),
  );

  const drops = new Set<() => void>();
  let refusing = false;
  let connections = 0;
  const other = dropbear && asDropbear(at, shell);
  // It asks its input for the peer's address, so it gets the socket itself.
  const serveDropbear = (socket: Socket) => {
    if (!other) return;
    const child = spawn(other.file, other.args, { stdio: [socket, socket, 'ignore'], env: other.env });
    drops.add(() => child.kill());
    socket.destroy();
  };
  const server = createServer({ noDelay: true, pauseOnConnect: dropbear }, (socket) => {
    if (refusing) return void socket.destroy();
    connections += 1;
    if (dropbear) return serveDropbear(socket);
    const sshd = spawn('/usr/sbin/sshd', ['-i', '-f', at('sshd_config'), '-E', at('log')], {
      stdio: ['pipe', 'pipe', 'ignore'],
      env: {},
    });
    const drop = () => {
      drops.delete(drop);
      socket.destroy();
      sshd.stdin.destroy();
      sshd.stdout.destroy();
    };
    drops.add(drop);
    socket.on('error', drop).on('close', drop).pipe(sshd.stdin).on('error', drop);
    sshd.stdout.pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  writeFileSync(
    at('config'),
    [
      `Host ${BOX}`,
      '  HostName 127.0.0.1',
      `  Port ${port}`,
      'Host behind',
      '  HostName 127.0.0.1',
      `  Port ${port}`,
      `  ProxyJump ${BOX}`,
      'Host *',
      `  HostKeyAlias ${BOX}`,
      `  IdentityFile ${at('key')}`,
      '  IdentitiesOnly yes',
      '  IdentityAgent none',
      `  UserKnownHostsFile ${at('known_hosts')}`,
      '  GlobalKnownHostsFile /dev/null',
      '  KexAlgorithms curve25519-sha256',
    ].join('\n'),
  );
  const drop = () => drops.forEach((one) => one());
  return {
    port,
    folder,
    /** The remote user's HOME. */
    home,
    /** And their TMPDIR. */
    temporary,
    /** For Tandem's settings.json. */
    settings: { 'ssh.config': at('config') },
    /** How many have been accepted. */
    connections: () => connections,
    /** Breaks every connection, as a lost network does. */
    drop,
    refuse: (wanted: boolean) => void (refusing = wanted),
    stop: () => {
      server.close();
      drop();
      endDurables(join(home, REMOTE_DURABLES));
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
