import { expect, test } from 'vitest';
import type { StreamMessage } from '@shared/api/channel';
import type { AppState } from '@shared/state';
import { PacedSender, WAITING_CHARS } from './paced-sender';

const state = (home: string): StreamMessage => ({ type: 'state', state: { home } as AppState });
const answer = (result: string): StreamMessage => ({ type: 'answer', id: 1, answer: { result } });

function stalled() {
  const sent: unknown[] = [];
  const sink = { ready: false, send: (message: unknown) => sent.push(message), end: () => sent.push('end') };
  return { sent, sender: new PacedSender(sink) };
}

test('a slow page gets only the newest state, and gets it before an answer', () => {
  const { sent, sender } = stalled();
  for (const message of [state('a'), state('b'), answer(''), state('c'), state('d')]) sender.send(message);
  expect(sent).toEqual([state('b'), answer('')]);
  sender.pump();
  expect(sent.slice(2)).toEqual([{ type: 'patch', patch: { home: ['d'] } }]);
});

test('a state that is no different sends nothing', () => {
  const { sent, sender } = stalled();
  for (const message of [state('a'), state('a')]) {
    sender.send(message);
    sender.pump();
  }
  expect(sent).toEqual([state('a')]);
});

test('a page that has stopped reading loses its stream', () => {
  const { sent, sender } = stalled();
  for (let count = 0; count < 2; count++) sender.send(answer('x'.repeat(WAITING_CHARS / 2)));
  expect(sent.map((each) => each === 'end')).toEqual([false, true]);
});
