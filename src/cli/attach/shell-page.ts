// A pane's terminal or drawer: a view like the window's, whose cells are painted on the outer terminal.
import type { Terminal } from '@xterm/headless';
import type { Refusal } from '@shared/api/shells';
import type { DownMessage } from '@shared/channel';
import type { FeedEvent } from '@shared/feed';
import type { ShellId } from '@shared/ids';
import { sameSize } from '@shared/size';
import { RESET_TO_FRESH } from '@shared/terminal/emulation';
import { createTerminal } from '@system/screen/headless';
import { parseNow, printsPlainly } from '@system/screen/internals';
import { type Frame, frameOf } from './frame';
import { keyName, type Typed } from './input';
import { type Host, type Page, scrollOf } from './page';

const [FOCUS_REPORTS, SGR_MOUSE, BRACKETED_PASTE, SYNCHRONISED] = [1004, 1006, 2004, 2026];
const TRACKING = [9, 1000, 1002, 1003];
/** A program that never ends its synchronised update is drawn after this. */
const UPDATE_MS = 150;
/** A flood is drawn at this pace. */
const FRAME_MS = 8;
/** The oldest mouse encoding has one byte for a place. */
const LAST_OLD_CELL = 223;

/** More than a quick typist sends at once. */
const ECHO_BYTES = 8;

const REFUSALS: Partial<Record<Refusal, string>> = {
  agent_lease: 'An agent is typing here. Ctrl+] t takes over.',
  not_running: 'Its process has ended. Ctrl+] r starts it again.',
  input_full: 'That was not sent: the program has not read what it has already.',
  disconnected: 'That was not sent: the shell is not connected.',
};

const isEcho = (event: FeedEvent): boolean =>
  event.type === 'append' &&
  event.data.length < ECHO_BYTES &&
  event.data.every((byte) => byte >= 0x20 && byte < 0x7f);

let lastView = 0;

export class ShellPage implements Page {
  #view = ++lastView;
  /** In a flood the screen comes without its scrollback. */
  #sketched = false;
  /** The bytes of a whole snapshot that scrolling still waits for. */
  #awaited = 0;
  readonly #terminal: Terminal;
  #frame: Frame | undefined;
  /** Undefined unless the keys scroll. Output then waits in `#held`, and is not acknowledged, so little more is sent. */
  #back: number | undefined;
  #held: FeedEvent[] = [];
  #drawing: NodeJS.Timeout | undefined;
  #drawnAt = 0;

  constructor(
    private readonly host: Host,
    private readonly shell: ShellId,
  ) {
    this.#terminal = createTerminal(host.room, host.app.settings.values['terminal.scrollback']);
    this.#terminal.onBell(() => host.relay('\x07'));
    host.link.send({ type: 'attach', view: this.#view, shell });
    this.resized();
  }

  get hint(): string | undefined {
    return this.#back === undefined
      ? undefined
      : `${this.#back} rows back · arrows and PageUp scroll · q leaves`;
  }

  frame(): Frame {
    this.#frame ??= frameOf(this.#terminal, this.host.room, this.#back);
    return this.#back === undefined ? this.#frame : { ...this.#frame, cursor: undefined, modes: [] };
  }

  resized(): void {
    this.#frame = undefined;
    this.host.link.send({ type: 'show', view: this.#view, size: this.host.room });
    this.host.link.send({ type: 'focus', view: this.#view });
  }

  scroll(): void {
    this.#back ??= 0;
    if (!this.#sketched || this.#terminal.buffer.active.baseY > 0) return;
    // A new view starts with a whole snapshot.
    this.host.link.send({ type: 'detach', view: this.#view });
    [this.#view, this.#awaited, this.#sketched] = [++lastView, Infinity, false];
    this.host.link.send({ type: 'attach', view: this.#view, shell: this.shell });
    this.resized();
  }

  close(): void {
    clearTimeout(this.#drawing);
    this.host.link.send({ type: 'detach', view: this.#view });
    this.#terminal.dispose();
  }

  receive(message: DownMessage): void {
    if (!('view' in message) || message.view !== this.#view) return;
    if (message.type === 'refused')
      this.host.say(REFUSALS[message.reason] ?? `That was not sent (${message.reason}).`);
    if (message.type === 'copy')
      this.host.relay(`\x1b]52;c;${Buffer.from(message.text).toString('base64')}\x07`);
    if (message.type !== 'feed') return;
    const { event } = message;
    // What has been erased must not stay on a screen that is scrolled back.
    if (event.type === 'size' || (event.type === 'reset' && event.reason === 'gap')) this.#stopScrolling();
    this.#sketched ||= event.type === 'reset' && event.reason === 'behind';
    if (this.#back !== undefined && this.#awaited <= 0) return void this.#held.push(event);
    if (event.type === 'snapshot' && this.#awaited > 0) this.#awaited = event.pending ?? 0;
    else if (event.type === 'append') this.#awaited -= event.data.length;
    this.#apply(event);
  }

  take(all: readonly Typed[]): void {
    const { link, room } = this.host;
    let data = '';
    const send = (text: string, binary?: true): void => {
      if (text) link.send({ type: 'input', view: this.#view, data: text, binary });
    };
    if (!sameSize(room, this.#terminal) && all.some((typed) => typed.type !== 'focus' || typed.focused))
      link.send({ type: 'focus', view: this.#view });
    for (const typed of all) {
      if (this.#back !== undefined) this.#scrollBy(typed);
      else if (typed.type === 'key') data += typed.text;
      else {
        // The gate tells typing from clicks by the whole of what is sent.
        send(data);
        data = '';
        send(...this.#encode(typed));
      }
    }
    send(data);
  }

  /** In the form that the program has asked for. */
  #encode(typed: Exclude<Typed, { type: 'key' }>): [text: string, binary?: true] {
    const { modes } = this.frame();
    if (typed.type === 'focus')
      return [modes.includes(FOCUS_REPORTS) ? `\x1b[${typed.focused ? 'I' : 'O'}` : ''];
    if (typed.type === 'paste')
      return [modes.includes(BRACKETED_PASTE) ? `\x1b[200~${typed.text}\x1b[201~` : typed.text];
    const { button, col, row, released } = typed;
    const { rows, cols } = this.#terminal;
    if (!TRACKING.some((mode) => modes.includes(mode)) || (!released && (row > rows || col > cols)))
      return [''];
    if (modes.includes(SGR_MOUSE)) return [`\x1b[<${button};${col};${row}${released ? 'm' : 'M'}`];
    if (Math.max(col, row) > LAST_OLD_CELL) return [''];
    return [`\x1b[M${String.fromCodePoint(32 + (released ? button | 3 : button), 32 + col, 32 + row)}`, true];
  }

  #scrollBy(typed: Typed): void {
    const key = keyName(typed);
    const most = this.#terminal.buffer.active.baseY;
    const page = this.host.room.rows;
    const byCtrl = { 'ctrl+u': page >> 1, '\x04': -(page >> 1), '\x02': page, '\x06': -page };
    const rows = { k: 1, j: -1, g: most, G: -most, ...byCtrl }[key] ?? scrollOf(typed, this.host.room);
    this.#back = Math.max(0, Math.min(most, (this.#back ?? 0) + rows));
    this.#frame = undefined;
    if (['q', 'escape', 'enter', 'ctrl+c'].includes(key)) this.#stopScrolling();
    this.host.draw();
  }

  #stopScrolling(): void {
    this.#back = this.#frame = undefined;
    for (const event of this.#held.splice(0)) this.#apply(event);
  }

  /** Whether these are a few letters that can go out ahead of their parsing, since they would change only their own cells. */
  #echoes(event: FeedEvent): event is FeedEvent & { type: 'append' } {
    const { cursor } = this.#frame ?? {};
    const end = (cursor?.col ?? Infinity) + ECHO_BYTES;
    return (
      isEcho(event) &&
      this.host.shows(this.#frame) &&
      end < this.#terminal.cols &&
      printsPlainly(this.#terminal)
    );
  }

  #apply(event: FeedEvent): void {
    const terminal = this.#terminal;
    if (this.#echoes(event)) this.host.relay(Buffer.from(event.data).toString('latin1'));
    const { cursorY, cursorX } = terminal.buffer.active;
    if ('rows' in event) terminal.resize(event.cols, event.rows);
    if (event.type === 'snapshot') parseNow(terminal, RESET_TO_FRESH);
    if ('data' in event) parseNow(terminal, event.data);
    const { active } = terminal.buffer;
    const inRow = isEcho(event) && active.cursorY === cursorY && active.cursorX > cursorX;
    this.#frame = inRow && this.#frame ? frameOf(terminal, this.host.room, 0, this.#frame) : undefined;
    if (this.#frame && !this.#frame.modes.includes(SYNCHRONISED)) this.host.draw();
    else this.#drawSoon();
    if ('data' in event) this.host.link.send({ type: 'ack', view: this.#view, bytes: event.data.length });
  }

  #drawSoon(): void {
    const pause = this.#terminal.modes.synchronizedOutputMode ? UPDATE_MS : FRAME_MS;
    const draw = (): void => {
      this.#drawnAt = performance.now();
      this.host.draw();
    };
    const wait = pause === UPDATE_MS ? pause : this.#drawnAt + pause - performance.now();
    clearTimeout(this.#drawing);
    if (wait > 0) this.#drawing = setTimeout(draw, wait);
    else draw();
  }
}
