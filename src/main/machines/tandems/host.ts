// A machine's host, for the length of one connection: finding and starting its Tandem, and reaching its ports.
import { Duplex, PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { Ended } from '@system/run';
import login from '../../../../resources/shell/login.sh?raw';
import script from '../../../../resources/shell/machine.sh?raw';
import { compact, remotePath } from '../../terminal/hooks/quote';
import type { Link } from '../kind';
import { lastWords, runToEnd, startTool } from '../run';
import { SSH_FAILED } from '../ssh/ssh';
import { Address } from './contract';
import { Endpoint } from './endpoint';

/** Time for a slow profile and a first start, or for the person to answer ssh. */
const SCRIPT_MS = 150_000;

export class Host {
  /** Whatever it has started ends when `done` fires. */
  constructor(
    private readonly link: Link,
    private readonly home: string | null,
    private readonly done: AbortSignal,
  ) {}

  /** Nothing if no Tandem runs there. */
  async find(): Promise<Address | undefined> {
    return addressIn(await this.#run('_running'));
  }

  async hasTandem(): Promise<boolean> {
    return /^tandem installed$/m.test(await this.#run('_installed', login));
  }

  /** Nothing if it did not start. */
  async start(): Promise<Address | undefined> {
    return addressIn(await this.#run('_start', login));
  }

  /** Only the port is taken from `url`. */
  endpoint(url: string, credential: string): Endpoint {
    const address = `127.0.0.1:${Number(new URL(url).port)}`;
    return new Endpoint(`http://${address}`, credential, () => this.dial(address));
  }

  /** A connection to a port there. It is ssh's own input and output, so no port is opened here for it. */
  dial(address: string): Duplex {
    const ssh = startTool(this.link.launch({ script: '', tty: false, options: ['-W', address] }));
    const [input, output] = [new PassThrough(), new PassThrough()];
    const connection = Duplex.from({ readable: output, writable: input });
    // ssh's own input closes when it exits, which would end the connection with the last output still unread.
    input.pipe(ssh.input).on('close', () => input.resume());
    const stop = (): void => void connection.destroy();
    this.done.addEventListener('abort', stop);
    if (this.done.aborted) stop();
    // It ends only once ssh has, which tells a failure from a hang-up.
    ssh.output.pipe(output, { end: false });
    void Promise.all([ssh.ended, finished(ssh.output)]).then(
      ([ended]) => (ended.code === SSH_FAILED ? output.destroy(sshFailure(ended)) : output.end()),
      stop,
    );
    return connection.on('error', stop).on('close', () => {
      this.done.removeEventListener('abort', stop);
      ssh.stop();
    });
  }

  async #run(task: string, before = ''): Promise<string> {
    const text = `set -- ${this.home ? remotePath(this.home) : ''}\n${compact(before + script)}${task}`;
    const launch = this.link.launch({ script: before ? await this.link.shorten(text) : text, tty: false });
    const ran = await runToEnd(launch, { timeoutMs: SCRIPT_MS, signal: this.done });
    if (ran.code === SSH_FAILED || ran.code === null) throw sshFailure(ran);
    return ran.output;
  }
}

function sshFailure(ended: Ended): Error {
  return new Error(`ssh failed (${lastWords(ended).replace(/^ssh: /, '') || 'the host did not answer'}).`);
}

function addressIn(output: string): Address | undefined {
  const [, json] = /^tandem running (.*)$/m.exec(output) ?? [];
  return json === undefined ? undefined : Address.parse(JSON.parse(json));
}
