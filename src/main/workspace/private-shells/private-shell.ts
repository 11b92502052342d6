// One process on a terminal that only the person reaches. Nothing of it is stored. After its exit its output can still
// be read, until it is closed.
import type { Refusal } from '@shared/api/shells';
import type { Remote } from '@shared/connection';
import type { PaneId, ShellId } from '@shared/ids';
import { Signal } from '@shared/signal';
import { sameSize, type Size } from '@shared/size';
import type { Appearance } from '@shared/terminal/appearance';
import { inputKind } from '../../terminal/input/gate';
import { Sizing } from '../../terminal/input/sizing';
import { Intake } from '../../terminal/output/intake';
import { Output } from '../../terminal/output/output';
import { Framer } from '../../terminal/screen/framer';
import type { Screen } from '../../terminal/screen/screen';
import type { Transport, TransportEvents } from '../../terminal/transport';
import { Readers } from './readers';

export interface PrivateShellOptions {
  id: ShellId;
  pane: PaneId | undefined;
  marker: string;
  program: string;
  remote: Remote | undefined;
  cwd: string;
  size: Size;
  scrollback: number;
  stallMs: number;
  unwatchedMs: number;
  /** Whether something runs in it that the person would miss. */
  busy(): Promise<boolean>;
  appearance(): Appearance;
  /** Starts the process. If it throws, so does the constructor. */
  connect(events: TransportEvents): Transport;
  /** Ends the process and all that it started. A second call gives the same promise. */
  reap(): Promise<void>;
}

export class PrivateShell {
  readonly id: ShellId;
  readonly pane: PaneId | undefined;
  /** In the environment of all that it starts. */
  readonly marker: string;
  readonly program: string;
  readonly remote: Remote | undefined;
  /** Where it started. */
  readonly cwd: string;
  /** The only way to its bytes, so that it knows of every reader. */
  readonly output: Pick<Readers, 'openFeed'>;
  readonly sizing = new Sizing((size) => this.#resize(size));
  readonly printed = new Signal();
  /** Its connection has been made, or has failed. */
  readonly changed = new Signal();
  /** It has been closed, though its processes may still be ending. */
  readonly gone = new Signal();
  readonly #output: Output;
  readonly #readers: Readers;
  readonly #framer = new Framer();
  readonly #intake = new Intake({
    transport: () => this.#transport,
    size: () => this.#output.size,
    take: (bytes) => this.#receive(this.#framer.push(bytes)),
  });
  readonly #transport: Transport;
  readonly #reap: () => Promise<void>;
  #closing: Promise<void> | undefined;

  constructor(options: PrivateShellOptions) {
    this.id = options.id;
    this.pane = options.pane;
    this.marker = options.marker;
    this.program = options.program;
    this.remote = options.remote;
    this.cwd = options.cwd;
    this.#reap = () => options.reap();
    this.#transport = options.connect({
      bytes: (chunk) => this.#intake.push(chunk),
      exit: (code) => this.#intake.whenEmpty(() => this.#exit(code)),
      changed: () => this.changed.emit(),
    });
    this.#output = new Output(options.id, undefined, {
      size: options.size,
      scrollback: options.scrollback,
      appearance: () => options.appearance(),
      reply: (text) => this.#transport.write(Buffer.from(text)),
    });
    this.output = this.#readers = new Readers(this.#output, {
      stallMs: options.stallMs,
      unwatchedMs: options.unwatchedMs,
      setPaused: (paused) => this.#intake.setPaused(paused),
      busy: async () => this.running && options.busy(),
      abandoned: () => void this.close(),
    });
  }

  get running(): boolean {
    return this.#output.exitCode === undefined && !this.#closing;
  }

  get connecting(): boolean {
    return this.#transport.connecting ?? false;
  }

  /** Why its connection is down. */
  get disconnected(): string | undefined {
    return this.#transport.disconnected ?? undefined;
  }

  get deserted(): boolean {
    return this.running && this.#readers.allGone;
  }

  /** Only while it runs: afterwards the number may be another process's. */
  get pid(): number | undefined {
    return this.running ? this.#transport.pid : undefined;
  }

  get screen(): Screen {
    return this.#output.screen;
  }

  /** Gives the reason if nothing was written. */
  type(text: string, encoding: 'utf8' | 'latin1' = 'utf8'): Refusal | undefined {
    if (!this.running) return 'not_running';
    if (this.disconnected) return 'disconnected';
    if (inputKind(text) === 'interrupt') this.#transport.discardInput();
    return this.#transport.write(Buffer.from(text, encoding)) ? undefined : 'input_full';
  }

  /** Resolves when all that it started has gone too. */
  close(): Promise<void> {
    if (this.#closing) return this.#closing;
    this.#closing = this.#reap();
    this.#intake.clear();
    this.#transport.close();
    this.#readers.dispose();
    this.#output.dispose();
    this.gone.emit();
    return this.#closing;
  }

  #resize(size: Size): void {
    if (this.#closing || sameSize(size, this.#output.size)) return;
    this.#output.resize(size);
    this.#transport.resize(size);
  }

  #receive(bytes: Buffer): void {
    if (this.#closing || bytes.length === 0) return;
    this.#output.write(bytes);
    this.#readers.review();
    this.printed.emit();
  }

  #exit(code: number): void {
    if (this.#closing) return;
    this.#receive(this.#framer.flush());
    this.#output.end(code);
    void this.#reap();
  }
}
