// One authenticated connection to an SSH host, which the shells, jobs and copies there share. It is a process of
// Tandem's own: one that a pane had started would die with that pane if it went through a jump host.
import { setTimeout as delay } from 'node:timers/promises';
import type { Ended, Running } from '@system/run';
import type { Launch } from '../../terminal/hooks/inject';
import { startTool } from '../run';
import type { ControlSocket } from './socket';

const READY = 'tandem-connected';
/** It holds the connection until its input closes, which happens however Tandem ends. */
export const LINK_SCRIPT = `echo ${READY}; exec cat >/dev/null`;
/** A shell learns that the link has gone a moment before Tandem does. */
const NOTICE_MS = 300;

/** ssh expands `%` in the path, and splits it at spaces unless it comes after `-S`. */
const socketOption = (socket: string): string[] => ['-S', socket.replaceAll('%', '%%')];

export const masterOptions = (socket: string): string[] => [
  ...socketOption(socket),
  '-oControlMaster=yes',
  '-oControlPersist=no',
];

/** If the host allows no more sessions on the link, ssh makes a connection of its own. */
export const clientOptions = (socket: string): string[] => [
  ...socketOption(socket),
  '-oControlMaster=no',
  '-oClearAllForwardings=yes',
  '-oLogLevel=ERROR',
];

export class SshLink {
  /** Gives nothing once it is connected, or else how it ended. */
  readonly opened: Promise<Ended | undefined>;
  readonly ended: Promise<Ended>;
  readonly #master: Running;

  constructor(
    launch: Launch,
    readonly socket: ControlSocket,
  ) {
    const master = (this.#master = startTool(launch));
    this.ended = master.ended.finally(() => socket.remove());
    this.opened = new Promise((resolve) => {
      let tail = '';
      master.output.setEncoding('utf8').on('data', (text: string) => {
        tail = tail.slice(-READY.length) + text;
        if (tail.includes(READY)) resolve(undefined);
      });
      void this.ended.then(resolve);
    });
  }

  /** How it ended, if it just has. */
  endedJustNow(): Promise<Ended | undefined> {
    return Promise.race([this.ended, delay(NOTICE_MS, undefined)]);
  }

  close(): void {
    this.#master.stop();
  }
}
