// The SSH tunnel of `tandem attach`: a port here that leads to the Tandem on a host, whichever port that has now.
// ssh keeps the terminal that the command was started in, and asks its questions there.
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { Signal } from '@shared/signal';
import { shellEnvironment } from '@system/environment';
import { nextSignal } from '@system/next-signal';
import type { Ended, Running } from '@system/run';
import script from '../../../../resources/shell/attach.sh?raw';
import { compact, remotePath } from '../../terminal/hooks/quote';
import type { LocalTools } from '../kind';
import { lastWords, startTool } from '../run';
import { isRefusal, ssh, type SshRemote } from './ssh';

/** Both are remembered: a page's sign-in belongs to the port here, and knowing the one there saves a second login. */
export interface Ports {
  here: number;
  there: number;
}

export interface TunnelOptions extends Omit<LocalTools, 'run'> {
  remote: SshRemote;
  home: string | undefined;
  /** Zero for one that is not known. */
  ports: Ports;
  /** ssh was refused, so trying again by itself could get the account locked. It goes on when this resolves. */
  refused(cause: string): Promise<void>;
}

/** There is no answer once ssh has ended. */
type Ask = (question: 'port' | 'code') => Promise<string | undefined>;

const RETRY_MS = { first: 250, slowest: 10_000 };
/** How soon it notices that the Tandem there has been started again on another port. */
const CHECK_MS = 3000;

/** This port if it is free, or else another that is. */
async function freePort(wanted: number): Promise<number> {
  const server = createServer();
  await once(server.listen(wanted, '127.0.0.1'), 'listening').catch(() =>
    once(server.listen(0, '127.0.0.1'), 'listening'),
  );
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export class Tunnel {
  /** It leads to the Tandem there, as of now. */
  readonly opened = new Signal<Ports>();
  readonly #ports: Ports;
  readonly #woken = new Signal();
  #ssh: { running: Running; ask: Ask } | undefined;
  #everOpen = false;
  #closed = false;

  constructor(private readonly options: TunnelOptions) {
    this.#ports = { ...options.ports };
  }

  /** Keeps it open until it is closed. It rejects only if the first attempt fails. */
  async keepOpen(): Promise<void> {
    for (let waitMs = RETRY_MS.first; !this.#closed; waitMs = Math.min(2 * waitMs, RETRY_MS.slowest)) {
      const { ended, wasOpen } = await this.#connect();
      if (wasOpen) waitMs = RETRY_MS.first;
      if (this.#closed || !ended) continue;
      const cause = `Could not connect to ${this.options.remote.name} (${lastWords(ended).replace(/^ssh: /, '')}).`;
      if (!this.#everOpen) throw new Error(cause);
      await (isRefusal(ended) ? this.options.refused(cause) : nextSignal([this.#woken], waitMs));
    }
  }

  /** A one-use code that lets a browser in with full control. */
  async loginCode(): Promise<string> {
    const code = await this.#ssh?.ask('code');
    if (!code) throw new Error(`\`tandem login\` gave no link on ${this.options.remote.name}.`);
    return code;
  }

  /** After sleep the connection is dead, and ssh would take most of a minute to find that out. */
  renew(): void {
    this.#ssh?.running.stop();
    this.#woken.emit();
  }

  close(): void {
    this.#closed = true;
    this.renew();
  }

  /** It has no `ended` if ssh was only stopped to lead elsewhere. */
  async #connect(): Promise<{ ended?: Ended; wasOpen: boolean }> {
    const ports = this.#ports;
    ports.here = await freePort(ports.here);
    const { running, ask } = (this.#ssh = this.#start());
    let wasOpen = false;
    for (let answer; !this.#closed && (answer = await ask('port')) !== undefined;) {
      const port = Number(answer);
      if (port && port !== ports.there) {
        ports.there = port;
        running.stop();
        await running.ended;
        return { wasOpen };
      }
      if (port && !wasOpen) {
        wasOpen = this.#everOpen = true;
        this.opened.emit({ ...ports });
      }
      if (!this.#everOpen) {
        running.stop();
        throw new Error(
          `Tandem is not running on ${this.options.remote.name}. Start \`tandem serve\` there, or name its data folder with --home.`,
        );
      }
      await nextSignal([this.#woken], CHECK_MS);
    }
    running.stop();
    return { ended: await running.ended, wasOpen };
  }

  #start(): { running: Running; ask: Ask } {
    const { system, remote, home } = this.options;
    const { here, there } = this.#ports;
    const forward = there ? ['-L', `127.0.0.1:${here}:127.0.0.1:${there}`] : [];
    // On a shared connection the forwarding would outlast this process.
    const options = ['-oControlPath=none', ...forward];
    const text = `set -- ${home ? remotePath(home) : ''}\n${compact(script)}`;
    const [file = '', ...args] = ssh.argv(remote, { script: text, tty: false, options }, this.options);
    const running = startTool({ file, args, env: shellEnvironment(system) }, true);
    const lines = createInterface({ input: running.output });
    const over = new Signal();
    void running.ended.then(() => [over, this.#woken].forEach((signal) => signal.emit()));
    const ask: Ask = (question) => {
      const prefix = `tandem ${question}=`;
      const answer = Promise.withResolvers<string | undefined>();
      const hear = (line: string): void => {
        if (line.startsWith(prefix)) answer.resolve(line.slice(prefix.length));
      };
      const stopWaiting = over.on(() => answer.resolve(undefined));
      lines.on('line', hear);
      if (running.input.writable) running.input.write(`${question}\n`);
      else answer.resolve(undefined);
      return answer.promise.finally(() => {
        stopWaiting();
        lines.off('line', hear);
      });
    };
    return { running, ask };
  }
}
