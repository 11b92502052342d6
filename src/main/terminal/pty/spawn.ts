// Starts a program on a new pseudo-terminal.
import { messageOf } from '@shared/errors';
import type { System } from '@system/system';
import { throughCmd } from '@system/windows-command';
import type { Transport, TransportEvents } from '../transport';
import { forkPty, startConpty } from './node-pty';
import { checkRequest, type PtyRequest, SpawnError } from './request';
import { UnixTransport } from './unix-transport';
import { WindowsTransport } from './windows-transport';

/** Throws a SpawnError, and leaves no process, when the program cannot be started. */
export function spawnPty(system: System, request: PtyRequest, events: TransportEvents): Transport {
  const program = checkRequest(system, request);
  const onWindows = system.os === 'windows' && throughCmd({ file: program, args: request.args });
  try {
    // Unix repeats the search itself, and the program keeps the name that it was asked for by.
    return onWindows
      ? new WindowsTransport(startConpty({ ...request, ...onWindows }), events)
      : new UnixTransport(system, (exited) => forkPty(request, exited), events);
  } catch (cause) {
    const detail = messageOf(cause).replace(/\.$/, '');
    const reason = /forkpty|openpt|posix_spawn/.test(detail)
      ? `the system may have reached its limit of terminals, processes or open files (${detail})`
      : detail;
    throw new SpawnError(`Could not start "${request.file}": ${reason}.`, { cause });
  }
}
