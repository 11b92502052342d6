import { expect, onTestFinished, test, vi } from 'vitest';
import type { FeedEvent } from '@shared/feed';
import { ShellId } from '@shared/ids';
import { RESET_TO_FRESH } from '@shared/terminal/emulation';
import { DEFAULT_APPEARANCE } from '@shared/themes';
import { inspect } from '@test/support/screen/inspect';
import { openView } from '@test/support/screen/terminals';
import { Output } from './output';

const SIZE = { rows: 5, cols: 40 };
const FLOOD = Array.from({ length: 600 }, (_, piece) =>
  Buffer.from(`\x1b[0;3${piece % 8}mline ${piece}\r\n`.repeat(120)),
);

test('a view in a flood gets the screen alone, the prompt as soon as it is quiet, and then all the scrollback', () => {
  vi.useFakeTimers();
  const options = {
    size: SIZE,
    scrollback: 100,
    appearance: () => DEFAULT_APPEARANCE,
    reply: () => undefined,
  };
  const output = new Output(ShellId.parse('shell'), undefined, options);
  onTestFinished(() => {
    output.dispose();
    vi.useRealTimers();
  });
  const [view, witness] = [openView(SIZE), openView(SIZE)];
  const events: FeedEvent[] = [];
  const send = (event: FeedEvent) => {
    events.push(event);
    if (event.type === 'snapshot') view.write(RESET_TO_FRESH);
    if ('data' in event) view.write(event.data);
  };
  const print = (pieces: Buffer[]) => {
    for (const piece of pieces) for (const write of [output.write.bind(output), witness.write]) write(piece);
    vi.advanceTimersByTime(1);
    return events.splice(0).map(({ type }) => type);
  };
  output.openFeed({ ready: true, send, end: () => undefined }, { sketches: true });
  expect(print([])).toEqual(['snapshot']);

  expect(print(FLOOD)).toEqual(['reset', 'snapshot']);
  expect(view.terminal.buffer.active.length).toBe(SIZE.rows);
  expect(print(FLOOD.slice(0, 100))).toEqual([]);
  expect(print([Buffer.from('$ ')])).toEqual([]);
  vi.advanceTimersByTime(5);
  expect(view.terminal.buffer.active.getLine(4)!.translateToString(true)).toBe('$ ');
  vi.advanceTimersByTime(250);
  expect(inspect(view)).toEqual(inspect(witness));
});

test('an echo goes out at once to a reader that lacks nothing else, and in its turn to any other', async () => {
  const options = { size: SIZE, scrollback: 0, appearance: () => DEFAULT_APPEARANCE, reply: () => undefined };
  const output = new Output(ShellId.parse('shell'), undefined, options);
  onTestFinished(() => output.dispose());
  const sent: string[] = [];
  const send = (event: FeedEvent) =>
    sent.push(event.type === 'append' ? `${event.offset} ${Buffer.from(event.data).toString()}` : event.type);
  output.openFeed({ ready: true, send, end: () => undefined }, {});
  const echo = async (text: string) => {
    output.expectEcho();
    output.write(Buffer.from(text));
    const atOnce = sent.splice(0);
    await new Promise(setImmediate);
    return { atOnce, later: sent.splice(0) };
  };
  expect(await echo('a')).toEqual({ atOnce: [], later: ['snapshot'] });
  expect(await echo('b')).toEqual({ atOnce: ['1 b'], later: [] });
  output.write(Buffer.from('c'));
  expect(await echo('d')).toEqual({ atOnce: [], later: ['2 cd'] });
  output.resize({ rows: 6, cols: 40 });
  expect(await echo('e')).toEqual({ atOnce: [], later: ['size', '4 e'] });
});
