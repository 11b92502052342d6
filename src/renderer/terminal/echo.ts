// Shortens the way from a key to its drawn echo, by taking out work that xterm does there and that nobody sees.
import type { Terminal } from '@xterm/xterm';
import { coreOf } from './internals';

/** A little over one frame. */
const AFTER_FRAME_MS = 20;

/** The terminal must be open, and must send its keys already: what is set up here for a key is done while it travels. */
export function quickenEcho(terminal: Terminal): void {
  moveTextAreaLate(terminal);
  leaveEmptyRuler(terminal);
  drawAtOnce(terminal);
}

/**
 * xterm moves its hidden text field, where an input method shows its candidates, as soon as the cursor moves. That
 * costs a layout of its own. Here the field follows a frame later, or at once when a composition starts.
 */
function moveTextAreaLate(terminal: Terminal): void {
  const core = coreOf(terminal);
  const move = core._syncTextArea.bind(core);
  let timer: number | undefined;
  core._syncTextArea = () => {
    timer ??= window.setTimeout(() => {
      timer = undefined;
      if (terminal.element?.isConnected) move();
    }, AFTER_FRAME_MS);
  };
  terminal.onData(() => core._syncTextArea());
  terminal.textarea?.addEventListener('compositionstart', move, { capture: true });
}

/** xterm paints the strip of search matches again with every row, even when there are none. */
function leaveEmptyRuler(terminal: Terminal): void {
  const { _overviewRulerRenderer: ruler, _decorationService: matches } = coreOf(terminal);
  if (!ruler) return;
  const refresh = ruler._queueRefresh.bind(ruler);
  ruler._queueRefresh = (...why) => (why.length > 0 || !matches.decorations.next().done) && refresh(...why);
}

/** A frame begins a while after it is asked for. The first output after a key is drawn and laid out in that time. */
function drawAtOnce(terminal: Terminal): void {
  let typed = false;
  terminal.onData(() => {
    typed = true;
    const row = terminal.element?.querySelector('.xterm-rows')?.children[terminal.buffer.active.cursorY];
    if (row) row.replaceChildren = replaceText;
  });
  terminal.onWriteParsed(() => {
    if (!typed) return;
    typed = false;
    coreOf(terminal)._renderService?._renderDebouncer._innerRefresh();
    terminal.element?.getBoundingClientRect();
  });
}

/** Keeps a row's spans if only their text has changed, which spares the browser from styling new ones. */
function replaceText(this: Element, ...spans: HTMLElement[]): void {
  const old = [...this.children];
  const alike = (span: Element, at: number): boolean =>
    span.className === old[at]?.className && span.getAttribute('style') === old[at].getAttribute('style');
  if (spans.length !== old.length || !spans.every(alike))
    return Element.prototype.replaceChildren.apply(this, spans);
  for (const [at, span] of old.entries()) {
    const text = spans[at]?.textContent ?? '';
    if (span.textContent !== text) (span.firstChild ?? span).textContent = text;
  }
}
