import { expect, test } from 'vitest';
import type { ConversationState, Entry } from '@shared/transcript';
import { Narrator } from './narrator';
import { Speaker } from './speaker';

/** Each entry is `kind:text`. */
function feed(working: boolean, ...lines: string[]) {
  const entries = lines.map((line, index) => {
    const [kind, text] = line.split(':');
    return { id: index + 1, ms: 0, kind, text } as Entry;
  });
  return { entries, more: false, conversation: { working } as ConversationState };
}

test('only new replies are said, each sentence once', () => {
  const old = ['user:Hi', 'assistant:Old.'];
  const narrator = new Narrator(feed(false, ...old));
  expect(narrator.take(feed(true, ...old))).toEqual([]);
  const turn = [...old, 'user:Go', 'thinking:Hm.'];
  expect(narrator.take(feed(true, ...turn, 'assistant:One. Tw'))).toEqual(['One.']);
  const later = [...turn, 'assistant:One. Two', 'tool:ls', 'assistant:Three'];
  expect(narrator.take(feed(true, ...later))).toEqual(['Two']);
  expect(narrator.take(feed(false, ...later))).toEqual(['Three']);
  expect(narrator.take(feed(false, ...later))).toEqual([]);
});

test('a reply is joined where it has got to, even inside a code block', () => {
  const narrator = new Narrator(feed(true, 'assistant:Old.\n```\nco'));
  expect(narrator.take(feed(false, 'assistant:Old.\n```\ncode\n```\nNew.'))).toEqual(['New.']);
});

test('the rest of a reply that was talked over is not said, and the next one is', () => {
  const narrator = new Narrator(feed(false));
  narrator.skip(feed(true, 'assistant:One. '));
  expect(narrator.take(feed(false, 'assistant:One. Two.', 'assistant:Next.'))).toEqual(['Next.']);
});

test('the speaker waits for the microphone, drops what is stale, and stops when hushed', async () => {
  const said: string[] = [];
  const speaker = new Speaker((text, signal) => {
    said.push(text);
    return new Promise((resolve) => signal.addEventListener('abort', () => resolve()));
  });
  speaker.setPaused(true);
  speaker.add('answered', () => false);
  speaker.add('first');
  speaker.add('second');
  expect(said).toEqual([]);
  speaker.setPaused(false);
  expect(speaker.store.getState().speaking).toBe(true);
  speaker.hush();
  await expect.poll(() => speaker.store.getState().speaking).toBe(false);
  expect(said).toEqual(['first']);
});
