import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { PaneId, ShellId } from '../ids';
import { type PageMessage, type Piece, POST_CHARS, UP_MESSAGE_CHARS } from '../link';
import { Outbox } from './outbox';

const attach = (view: number): PageMessage => ({ type: 'attach', view, shell: 'shell' as ShellId });
const input = (data: string): PageMessage => ({ type: 'input', view: 1, data });
const parsed = (pieces: Piece[]) => pieces.map(({ text }) => JSON.parse(text));

function delivered(messages: PageMessage[]): Outbox {
  const outbox = new Outbox();
  for (const message of messages) outbox.add(message);
  outbox.confirm(outbox.take().pieces.length);
  return outbox;
}

test('whichever posts, answers and streams are lost, every key arrives once, in order, at a view that exists', async () => {
  const step = fc.constantFrom(
    'key',
    'key',
    'paste',
    'post',
    'post ahead',
    'lose post',
    'lose answer',
    'break',
  );
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 30, size: 'max' }), (steps) => {
      const outbox = new Outbox();
      outbox.add(attach(1));
      const far = { received: 0, whole: 0, partial: '', attached: false, typed: '' };
      let typed = '';
      const arrive = (): number => {
        const { from, pieces } = outbox.take();
        expect(from).toBe(far.received);
        for (const { text, part } of pieces) {
          far.received++;
          if (part) far.partial += text;
          if (part === 'more') continue;
          far.whole = far.received;
          const message = JSON.parse(part ? far.partial : text);
          if (part) far.partial = '';
          if (message.type === 'attach') far.attached = true;
          else if (far.attached) far.typed += message.data;
        }
        return far.whole;
      };
      for (const [index, each] of steps.entries()) {
        if (each === 'key' || each === 'paste') {
          const data = `${index}${each === 'paste' ? '👍'.repeat(POST_CHARS / 2) : ' '}`;
          outbox.add(input(data));
          typed += data;
        } else if (each === 'post') outbox.confirm(arrive());
        else if (each === 'post ahead') arrive();
        else {
          if (each === 'lose post') outbox.take();
          if (each === 'lose answer') arrive();
          Object.assign(far, { attached: false, received: far.whole, partial: '' });
          outbox.resume(far.received, true);
        }
      }
      while (outbox.due) outbox.confirm(arrive());
      expect(far.typed === typed).toBe(true);
    }),
    { seed: 9, numRuns: 100 },
  );
});

test('a new stream is told what still holds, and of the focus only by a page that has it', () => {
  const show = (view: number, rows: number): PageMessage => ({
    type: 'show',
    view,
    size: { rows, cols: 80 },
  });
  const follow: PageMessage = { type: 'follow', pane: 'pane' as PaneId };
  const said: PageMessage[] = [
    ...[1, 2, 3].flatMap((view) => [attach(view), show(view, 10)]),
    { type: 'focus', view: 1 },
    show(1, 20),
    { type: 'hide', view: 2 },
    { type: 'detach', view: 3 },
    follow,
    input('old'),
  ];
  const holding = [attach(1), show(1, 20), attach(2), follow];
  const outbox = delivered(said);
  outbox.resume(said.length, false);
  expect(parsed(outbox.take().pieces)).toEqual(holding);
  outbox.resume(said.length + 1, true);
  expect(parsed(outbox.take().pieces)).toEqual([...holding, { type: 'focus', view: 1 }]);
});

test('after a restart, waiting keys and calls are dropped and views are not', () => {
  const outbox = delivered([attach(1)]);
  outbox.add(input('rm -r .\r'));
  outbox.add({ type: 'call', id: 1, operation: 'panes.reopen', input: {} });
  outbox.add(attach(2));
  outbox.resume(null, true);
  const { from, pieces } = outbox.take();
  expect(from).toBe(0);
  expect(parsed(pieces)).toEqual([attach(1), attach(2)]);
});

test('an echo is acknowledged with the next key, and a flood at once', () => {
  const outbox = new Outbox();
  outbox.add({ type: 'ack', view: 1, bytes: 1 });
  expect(outbox.due).toBe(false);
  outbox.add({ type: 'ack', view: 1, bytes: 65_535 });
  expect(outbox.due).toBe(true);
  expect(parsed(outbox.take().pieces)).toEqual([{ type: 'ack', view: 1, bytes: 65_536 }]);
});

test('a paste with no room is refused whole', () => {
  const outbox = new Outbox();
  expect(outbox.add(input('x'.repeat(UP_MESSAGE_CHARS)))).toBe(false);
  expect(outbox.due).toBe(false);
});
