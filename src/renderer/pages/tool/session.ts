// Keeps a terminal joined to a tool instance. Each socket is a shell of its own, so a new one starts afresh.
import type { Terminal } from '@xterm/xterm';
import { LEAVE_MODES } from '@shared/terminal/emulation';
import { REVOKED, terminalPath, type ToolMessage } from '@shared/tool-terminal';
import { signIn } from './sign-in';

export interface SessionState {
  phase: 'connecting' | 'connected' | 'retrying' | 'lost' | 'exited' | 'error' | 'revoked';
  message?: string | undefined;
}

const RETRY_MS = [500, 1500, 4000];
/** A frame has at most 4 MiB, and a paste may be larger. */
const FRAME_BYTES = 64 * 1024;
const NOT_SENT = 'Some input was not sent, because the program is not reading it.';

export class Session {
  #socket: WebSocket | undefined;
  #retries = 0;
  #timer: number | undefined;
  #used = false;
  #ended = false;
  /** The last attempt to sign in was told that this browser's token is no longer a device's. */
  #tokenRefused = false;

  constructor(
    private readonly id: string,
    private readonly terminal: Terminal,
    private readonly tell: (state: SessionState) => void,
  ) {
    terminal.onData((text) => this.#type(new TextEncoder().encode(text)));
    terminal.onBinary((text) => this.#type(Uint8Array.from(text, (byte) => byte.charCodeAt(0))));
    terminal.onResize(() => this.#sendSize());
  }

  connect(): void {
    this.#retries = 0;
    this.tell({ phase: 'connecting' });
    this.#open(this.#used);
  }

  /** Presses a key by its name. Tandem knows which bytes the program wants for it. */
  press(key: string): void {
    this.terminal.scrollToBottom();
    this.#send(JSON.stringify({ type: 'key', key }));
  }

  end(): void {
    this.#ended = true;
    clearTimeout(this.#timer);
    this.#socket?.close();
  }

  /** The cookie does not outlast a restart of Tandem, so a later attempt gets another first. */
  #open(again: boolean): void {
    void (again ? signIn() : Promise.resolve()).then((outcome) => {
      this.#tokenRefused = outcome === 'refused';
      if (!this.#ended) this.#join();
    });
  }

  #join(): void {
    const { cols, rows } = this.terminal;
    const address = `${location.origin.replace('http', 'ws')}/ws${terminalPath(this.id)}?cols=${cols}&rows=${rows}`;
    const socket = (this.#socket = new WebSocket(address));
    let over = false;
    socket.binaryType = 'arraybuffer';
    socket.addEventListener('message', ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (typeof data !== 'string') return this.terminal.write(new Uint8Array(data));
      const message = JSON.parse(data) as ToolMessage;
      if (message.type === 'invalid') return this.tell({ phase: 'connected', message: message.message });
      if (message.type === 'refused') {
        if (message.reason === 'input_full') this.tell({ phase: 'connected', message: NOT_SENT });
        return;
      }
      over = message.status !== 'connected';
      if (!over) this.#begin();
      const exit =
        message.status === 'exited' ? `The shell exited with code ${message.exit_code}.` : undefined;
      this.tell({ phase: message.revoked ? 'revoked' : message.status, message: message.message ?? exit });
    });
    socket.addEventListener('close', () => over || this.#ended || this.#retry());
  }

  #begin(): void {
    if (this.#used) this.terminal.write(`${LEAVE_MODES}\r\n\x1b[2m── new shell ──\x1b[0m\r\n`);
    this.#used = true;
    this.#tokenRefused = false;
    this.#retries = 0;
    this.#sendSize();
    this.terminal.focus();
  }

  #retry(): void {
    if (this.#tokenRefused) return this.tell({ phase: 'revoked', message: REVOKED });
    const wait = RETRY_MS[this.#retries++];
    if (wait === undefined)
      return this.tell({ phase: 'lost', message: 'The connection was lost, and its shell with it.' });
    this.tell({
      phase: 'retrying',
      message: `The connection was lost. Trying again (${this.#retries} of ${RETRY_MS.length})…`,
    });
    this.#timer = window.setTimeout(() => this.#open(true), wait);
  }

  #type(bytes: Uint8Array<ArrayBuffer>): void {
    for (let at = 0; at < bytes.length; at += FRAME_BYTES) this.#send(bytes.subarray(at, at + FRAME_BYTES));
  }

  #sendSize(): void {
    const { cols, rows } = this.terminal;
    this.#send(JSON.stringify({ type: 'resize', cols, rows }));
  }

  #send(data: string | Uint8Array<ArrayBuffer>): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(data);
  }
}
