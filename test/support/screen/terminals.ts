import { Screen } from '@main/terminal/screen/screen';
import { createTerminal } from '@system/screen/headless';
import { COLOR_REPORT, COLOR_SET, onColorRequest, parseNow } from '@system/screen/internals';
/** Screens and stand-in views for tests. */
import type { Size } from '@shared/size';
import type { Appearance } from '@shared/terminal/appearance';
import { muteQueries } from '@shared/terminal/mute';

export const APPEARANCE: Appearance = {
  foreground: '#d0d1d2',
  background: '#101112',
  cursor: '#ff8800',
  ansi: Array.from({ length: 16 }, (_, index) => `#0000${index.toString(16).repeat(2)}`),
  cell: { width: 8.5, height: 17 },
};

export function openScreen(
  size: Size = { rows: 5, cols: 20 },
  scrollback = 100,
  appearance = APPEARANCE,
  liveRows?: number,
) {
  const replies: string[] = [];
  const screen = new Screen({
    size,
    scrollback,
    ...(liveRows !== undefined && { liveRows }),
    appearance: () => appearance,
    reply: (text) => replies.push(text),
  });
  return { screen, replies, print: (text: string) => screen.write(Buffer.from(text)) };
}

/** A headless terminal set up as a view is. It keeps colours and notes the queries that a browser would answer. */
export function openView(size: Size = { rows: 5, cols: 20 }, scrollback = 100, { muted = true } = {}) {
  const terminal = createTerminal(size, scrollback);
  if (muted) muteQueries(terminal);
  const colors: Record<number, number[]> = {};
  const answers: string[] = [];
  terminal.onData((text) => answers.push(text));
  onColorRequest(terminal, (request) => {
    if (request.type === COLOR_REPORT) answers.push(`colour ${request.index}`);
    else if (request.type === COLOR_SET) colors[request.index] = request.color;
    else if (request.index !== undefined) delete colors[request.index];
    else for (let index = 0; index < 256; index++) delete colors[index];
  });
  const core = (terminal as any)._core;
  core._inputHandler.onRequestColorSchemeQuery(() => answers.push('colour scheme'));
  core._inputHandler.onRequestWindowsOptionsReport(() => answers.push('pixels'));
  core._inputHandler.onRequestSendFocus(() => answers.push('focus'));
  return {
    terminal,
    core,
    colors,
    answers,
    write: (data: string | Uint8Array) => parseNow(terminal, data),
  };
}

export type View = ReturnType<typeof openView>;
