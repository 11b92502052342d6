// SSH, through the system's own client, so that the user's config, keys, agent and jump hosts all apply.
import type { Remote } from '@shared/connection';
import { expandHome } from '@system/paths';
import type { Ended } from '@system/run';
import { throughAnyShell } from '../../terminal/hooks/quote';
import type { ConnectionKind, LocalTools } from '../kind';
import { configuredHosts } from './hosts';

export type SshRemote = Extract<Remote, { kind: 'ssh' }>;

/** What ssh exits with when the fault is the connection's. */
export const SSH_FAILED = 255;

/** Trying again by itself would ask the person again, or get the account locked. */
export function isRefusal({ errors }: Pick<Ended, 'errors'>): boolean {
  return /Permission denied|Host key verification failed|Too many authentication/.test(errors);
}

const OPTIONS = [
  // A dead connection is noticed within 45 s.
  'ServerAliveInterval=15',
  'ServerAliveCountMax=3',
  'ConnectTimeout=20',
  // Typed text is never a command to ssh itself.
  'EscapeChar=none',
  'RemoteCommand=none',
].map((option) => `-o${option}`);

const configFile = ({ settings, system }: Omit<LocalTools, 'run'>): string =>
  expandHome(system, settings()['ssh.config']);

export const ssh: ConnectionKind<SshRemote> = {
  hasLogin: true,
  argv({ user, host, port }, { script, tty, options = [] }, tools) {
    const config = configFile(tools);
    return [
      'ssh',
      ...(config ? ['-F', config] : []),
      ...options,
      ...OPTIONS,
      ...(user ? ['-l', user] : []),
      ...(port ? ['-p', String(port)] : []),
      tty ? '-tt' : '-T',
      '--',
      host,
      throughAnyShell(script),
    ];
  },
  find: (tools) => configuredHosts(tools.system.home, configFile(tools)),
};
