import { expect, test } from 'vitest';
import type { PaneId } from '@shared/ids';
import { MESSAGE_CHARS } from '@shared/limits';
import { heldUploads } from '@test/support/attachments/uploads';
import { Draft } from './draft';

/** A draft whose services answer a moment later, as the real ones do. */
function setUp(text: string, earlier: string[] = []) {
  const services = { saved: text, sent: [] as any[], refusal: '' };
  const call = async (operation: string, input: any): Promise<any> => {
    if (operation === 'conversation.update') services.saved = input.draft;
    if (operation === 'conversation.send') services.sent.push(input);
    if (operation === 'conversation.withdraw') services.saved += '\n\nwithdrawn';
    await Promise.resolve();
    if (services.refusal && operation === 'conversation.send') throw new Error(services.refusal);
    if (operation === 'conversation.send') services.saved = input.from_draft.left.text;
    return { entries: earlier.map((each) => ({ text: each })) };
  };
  const { client, uploads } = heldUploads();
  const draft = new Draft({ ...client, call }, 'pane' as PaneId, text);
  return { draft, services, uploads, sent: () => services.sent.map((message) => message.text) };
}

test('a message goes once, is cleared when accepted, and what is typed meanwhile stays', async () => {
  const { draft, services, sent } = setUp('one');
  const sending = [draft.send(), draft.send()];
  expect(draft.text).toBe('one');
  draft.type('onetwo');
  sending.push(draft.send());
  draft.type('onetwothr');
  await Promise.all(sending);
  expect([sent(), draft.text, services.saved]).toEqual([['one', 'two'], 'thr', 'thr']);
});

test('a refused message stays, with the reason, and goes again under the same id', async () => {
  const { draft, services } = setUp('one');
  services.refusal = 'The queue is full.';
  await draft.send();
  expect(draft.store.getState()).toEqual({ text: 'one', problem: 'The queue is full.' });
  services.refusal = '';
  await draft.send();
  expect(draft.store.getState()).toEqual({ text: '', problem: undefined });
  draft.type('one');
  await draft.send();
  const [first, again, other] = services.sent.map(({ message_id }) => message_id);
  expect([again === first, other === first]).toEqual([true, false]);
});

test('neither a blank message nor one that is too long is sent', async () => {
  const { draft, sent } = setUp(' \n');
  await draft.send();
  draft.type('x'.repeat(MESSAGE_CHARS + 1));
  await Promise.all([draft.send(), draft.save()]);
  expect(sent()).toEqual([]);
  expect(draft.store.getState().problem).toContain('at most 1,000,000 characters');
});

test('recall stops at both ends, and the draft is what is saved and what comes back', async () => {
  const { draft, services, sent } = setUp('mine', ['old', 'new', 'new']);
  const shown = [];
  for (const back of [true, true, true, false, false, false, true]) {
    await draft.recall(back);
    await draft.save();
    shown.push(draft.text);
    expect(services.saved).toBe('mine');
  }
  expect(shown).toEqual(['new', 'old', 'old', 'new', 'mine', 'mine', 'new']);
  draft.type('newer');
  await draft.save();
  expect(services.saved).toBe('mine\n\nnewer');
  await draft.send();
  expect([sent(), draft.text]).toEqual([['newer'], 'mine']);
});

test('a withdrawn message goes after the draft, even one that recall has set aside', async () => {
  const { draft, services } = setUp('mine', ['old']);
  await draft.recall(true);
  await draft.withdraw('id');
  draft.follow({ draft: services.saved, draft_attachments: [], draft_revision: 1 });
  expect([draft.text, services.saved]).toEqual(['mine\n\nwithdrawn', 'mine\n\nwithdrawn']);
});

test('what is typed while a password prompt waits is not saved, even once the prompt has gone', async () => {
  const { draft, services } = setUp('one');
  draft.setPrompted(true);
  expect(draft.maybeSecret).toBe(false);
  draft.edit('onehunt');
  draft.setPrompted(false, Infinity);
  draft.edit('onehunter2');
  await draft.save();
  expect([draft.maybeSecret, services.saved]).toEqual([true, 'one']);
  draft.edit('');
  draft.edit('hunter3, between two prompts');
  expect(draft.maybeSecret).toBe(true);
  draft.edit('');
  draft.setPrompted(false, performance.now() - 4000);
  draft.edit('two');
  await draft.save();
  expect([draft.maybeSecret, services.saved]).toEqual([false, 'two']);
});

test('a message waits for its uploads, goes once, and keeps its tiles until it is accepted', async () => {
  const { draft, services, uploads } = setUp('');
  const adding = draft.tray.add(['a', 'b']);
  const sending = [draft.send(), draft.send()];
  await adding;
  await uploads.get('b')!.finish();
  expect(services.sent).toEqual([]);
  services.refusal = 'The queue is full.';
  await Promise.all([uploads.get('a')!.finish(), ...sending]);
  expect(services.sent).toMatchObject([{ text: '', attachments: [{ name: 'a' }, { name: 'b' }] }]);
  expect(draft.tray.tiles).toHaveLength(2);
  services.refusal = '';
  await Promise.all([draft.send(), draft.send()]);
  expect([services.sent.length, draft.tray.tiles]).toEqual([2, []]);
});

test('a waiting message is not sent without a file that failed or was removed', async () => {
  const { draft, uploads, sent } = setUp('one');
  await draft.tray.add(['a']);
  await Promise.all([draft.send(), uploads.get('a')!.fail('The disk is full.')]);
  expect(draft.store.getState().problem).toContain('a could not be attached');
  const { key } = draft.tray.tiles[0]!;
  draft.tray.retry(key);
  const sending = draft.send();
  draft.tray.remove([key]);
  await sending;
  expect([sent(), draft.store.getState()]).toEqual([[], { text: 'one', problem: undefined }]);
});

test('changing a waiting message calls it off, and typing after it does not', async () => {
  const { draft, uploads, sent } = setUp('one');
  await draft.tray.add(['a']);
  const first = draft.send();
  draft.edit('on');
  await first;
  const second = draft.send();
  draft.edit('on two');
  await Promise.all([uploads.get('a')!.finish(), second]);
  expect([sent(), draft.text]).toEqual([['on'], ' two']);
});
