// Puts ssh's questions to the person, so that no password or passphrase passes through a terminal. ssh runs
// `resources/askpass.cjs`, which calls a loopback port with a ticket that is good for one connection. Nothing is stored.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { z } from 'zod';
import { KIB } from '@shared/limits';
import { replaceFile } from '@system/replace-file';
import type { System } from '@system/system';
import { writeTandemCommand } from '@system/tandem-command';
import script from '../../../../resources/askpass.cjs?raw';
import type { Asker, ConnectionQuestion } from '../questions';

export interface Ticket {
  env: Record<string, string>;
  cancel(): void;
}

/** sshd gives up on a login after this long. */
const ANSWER_MS = 120_000;
/** A host chooses the words of its prompts. */
const QUESTION_BYTES = 16 * KIB;
const HELPER = 'tandem-askpass';

/** What the helper sends. */
const Prompt = z.object({ ticket: z.string(), prompt: z.string(), hint: z.string() });

function questionFor(host: string, { prompt, hint }: z.infer<typeof Prompt>): ConnectionQuestion {
  const detail = prompt.replaceAll('\r', '').trim();
  if (/\(yes\/no[^)]*\)\??:?$|^Please type 'yes'/.test(detail))
    return {
      kind: 'host_key',
      summary: `Trust the host key of ${host}?`,
      detail: detail.replace(/\n.*$/, ''),
    };
  // "none" only tells, as to touch a security key, and ssh withdraws it by itself.
  if (hint === 'confirm' || hint === 'none')
    return { kind: 'confirm', summary: `ssh needs you, to connect to ${host}`, detail };
  const wanted = /passphrase/i.test(detail)
    ? 'a passphrase'
    : /password/i.test(detail)
      ? 'a password'
      : 'an answer';
  return { kind: 'secret', summary: `ssh needs ${wanted} to connect to ${host}`, detail };
}

export class Askpass {
  readonly helper: string;
  readonly #tickets = new Map<string, { host: string; ask: Asker; refused: boolean }>();
  readonly #sockets = new Set<Socket>();
  #server: Promise<Server> | undefined;

  constructor(
    private readonly system: System,
    private readonly folder: string,
  ) {
    this.helper = join(folder, HELPER);
  }

  get exists(): boolean {
    return this.system.os !== 'windows' && this.system.isExecutable(this.helper);
  }

  /** Windows gets none: its helper would be a batch file, and cmd would run parts of a host's prompt. */
  install(): void {
    if (this.system.os === 'windows') return;
    const target = { runtime: process.execPath, script: join(this.folder, 'askpass.cjs') };
    writeTandemCommand(this.system, this.folder, target, HELPER);
    replaceFile(target.script, script);
  }

  async issue(host: string, ask: Asker): Promise<Ticket | undefined> {
    if (!this.exists) return undefined;
    const { port } = (await (this.#server ??= this.#listen())).address() as AddressInfo;
    const ticket = randomBytes(16).toString('hex');
    this.#tickets.set(ticket, { host, ask, refused: false });
    return {
      env: { SSH_ASKPASS: this.helper, SSH_ASKPASS_REQUIRE: 'force', TANDEM_ASKPASS: `${port} ${ticket}` },
      cancel: () => void this.#tickets.delete(ticket),
    };
  }

  async stop(): Promise<void> {
    for (const socket of this.#sockets) socket.destroy();
    (await this.#server)?.close();
  }

  async #listen(): Promise<Server> {
    const server = createServer((socket) => this.#serve(socket));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server;
  }

  #serve(socket: Socket): void {
    const gone = new AbortController();
    const timer = setTimeout(() => socket.destroy(), ANSWER_MS);
    let text = '';
    this.#sockets.add(socket);
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      clearTimeout(timer);
      this.#sockets.delete(socket);
      gone.abort();
    });
    socket.setEncoding('utf8').on('data', (chunk: string) => {
      if (text.endsWith('\n') || (text += chunk).length > QUESTION_BYTES) return void socket.destroy();
      if (!text.endsWith('\n')) return;
      this.#answer(text, gone.signal).then(
        (answer) => socket.end(answer === undefined ? '' : `${answer}\n`),
        () => socket.destroy(),
      );
    });
  }

  async #answer(line: string, gone: AbortSignal): Promise<string | undefined> {
    const prompt = Prompt.parse(JSON.parse(line));
    const holder = this.#tickets.get(prompt.ticket);
    // After one refusal ssh would ask for every other key, and then three times for a password.
    if (!holder || holder.refused) return undefined;
    const question = questionFor(holder.host, prompt);
    const answer = await holder.ask(question, gone);
    if (answer?.allow) return question.kind === 'secret' ? answer.answers[0] : 'yes';
    holder.refused = prompt.hint !== 'none';
    return undefined;
  }
}
