import { expect, test } from 'vitest';
import type { ConversationState, Entry, Message } from '@shared/transcript';
import { News } from './news';

const state = (entries: Partial<Entry>[], working = true, queue: Message[] = []) => ({
  entries: entries.map((entry, index): Entry => ({ id: index + 1, kind: 'user', text: '', ms: 0, ...entry })),
  conversation: { working, queue } as ConversationState,
  more: false,
});

test("only the person's own sending counts, and a queued message counts once", () => {
  const news = new News(state([]));
  const entries: Partial<Entry>[] = [{ text: 'one', by: 'human' }];
  expect(news.take(state(entries)).sent).toBe(true);
  expect(news.take(state(entries, true, [{ message_id: 'a', text: 'two', by: 'human' }])).sent).toBe(true);
  entries.push({ text: 'two', by: 'human' }, { text: 'three', by: 'agent' });
  expect(news.take(state(entries)).sent).toBe(false);
});

test('a reply is spoken once, when something follows it or its turn ends', () => {
  const reply = (text: string) => ({ kind: 'assistant' as const, text });
  const news = new News(state([reply('old')], false));
  expect(news.take(state([reply('old'), reply('Fir')])).speech).toEqual([]);
  const all = [reply('old'), reply('First'), { kind: 'tool' as const, text: 'ls' }, reply('Last')];
  expect(news.take(state(all)).speech).toEqual(['First']);
  expect(news.take(state(all, false)).speech).toEqual(['Last']);
  expect(news.take(state(all, false)).speech).toEqual([]);
});
