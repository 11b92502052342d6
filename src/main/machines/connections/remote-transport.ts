// A shell at the other end of a connection. The connection is made first, so the terminal carries only the shell.
import { messageOf } from '@shared/errors';
import type { Size } from '@shared/size';
import type { Appearance } from '@shared/terminal/appearance';
import type { System } from '@system/system';
import { InputQueue } from '../../terminal/input/queue';
import { spawnPty } from '../../terminal/pty/spawn';
import { notice, type Transport, type TransportEvents } from '../../terminal/transport';
import type { Link } from '../kind';
import { AWAITING_ANSWER } from '../questions';
import { SSH_FAILED } from '../ssh/ssh';

/** A connection, kept open until it is released. */
export interface HeldLink {
  /** Rejects with a `RequestError` that names the cause. */
  readonly ready: Promise<Link>;
  /** Resolves if the person is asked something before that. */
  readonly asked: Promise<void>;
  release(): void;
}

export interface RemoteOptions {
  system: System;
  hold: HeldLink;
  script: string;
  size: Size;
}

export class RemoteTransport implements Transport {
  connecting = true;
  disconnected: string | null = null;
  readonly input: Transport['input'] = {
    write: (bytes) => {
      this.#earlyBytes ||= !this.#tool;
      return this.#earlyBytes ? this.#early.write(bytes) : (this.#tool?.input.write(bytes) ?? false);
    },
    discard: () => {
      this.#early.discard();
      this.#tool?.input.discard();
    },
  };
  /** Keys that were typed ahead of the connection. */
  readonly #early = new InputQueue((bytes) =>
    this.#tool?.input.write(Buffer.from(bytes)) ? bytes.length : 0,
  );
  #tool: Transport | undefined;
  #earlyBytes = false;
  #size: Size;
  #closed = false;

  constructor(
    private readonly options: RemoteOptions,
    private readonly events: TransportEvents,
  ) {
    this.#size = options.size;
    // A password that is typed here by mistake must not reach the shell.
    void options.hold.asked.then(() => {
      if (!this.connecting) return;
      this.disconnected = AWAITING_ANSWER;
      this.#early.discard();
      events.changed?.();
    });
    options.hold.ready
      .then(async (link) => this.#start(link, await link.shorten(options.script)))
      .catch((error: unknown) => this.#end(SSH_FAILED, messageOf(error)));
  }

  get pid(): number | undefined {
    return this.#tool?.pid;
  }

  get device(): string | undefined {
    return this.#tool?.device;
  }

  setPaused(paused: boolean): void {
    this.#tool?.setPaused(paused);
  }

  resize(size: Size, cell?: Appearance['cell']): void {
    this.#size = size;
    this.#tool?.resize(size, cell);
  }

  close(): void {
    this.#closed = true;
    this.#early.close();
    this.#tool?.close();
    this.options.hold.release();
  }

  #start(link: Link, script: string): void {
    if (this.#closed) return;
    const { system } = this.options;
    const launch = link.launch({ script, tty: true });
    this.#tool = spawnPty(
      system,
      { ...launch, cwd: system.home, size: this.#size },
      {
        bytes: (chunk) => this.events.bytes(chunk),
        exit: (code) =>
          void (this.#closed ? Promise.resolve(undefined) : link.whyEnded(code))
            .catch(messageOf)
            .then((cause) => this.#end(code, cause)),
      },
    );
    this.connecting = false;
    this.disconnected = null;
    this.events.changed?.();
  }

  #end(code: number, cause: string | undefined): void {
    this.connecting = false;
    this.disconnected = cause ?? null;
    this.#early.close();
    this.options.hold.release();
    if (cause) this.events.bytes(notice(cause.replace(/\.$/, '')));
    this.events.exit(code);
  }
}
