// Several pages' composers on one conversation of a real instance.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { routeOf } from '@shared/api';
import { Unanswered } from '@shared/client/link';
import { Talk } from '@test/support/agents/talk';
import { startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { Draft } from './draft';

const AGENT = join(import.meta.dirname, '../../../../../test/support/agents/unruly-agent.js');

async function start(prompt?: string) {
  const tandem = await startTandem({ settings: { 'agents.acp': { unruly: ['node', AGENT] } } });
  const talk = new Talk(tandem, await tandem.openPane({ view: 'agent', provider: 'unruly', prompt }));
  const openPage = async () => {
    /** The operations whose next request, or next reply, is lost. */
    const loses = { request: new Set<string>(), reply: new Set<string>() };
    const call = async (name: any, input: any) => {
      if (loses.request.delete(name)) throw new Unanswered();
      const { method, path } = routeOf(name);
      const target = path.replaceAll(/:(\w+)/g, (_, field) => input[field]);
      const { body } = await tandem.owner.send(method, target, method === 'GET' ? undefined : input);
      if (loses.reply.delete(name)) throw new Unanswered();
      if (body.error) throw new Error(body.error);
      return body;
    };
    const saved = await talk.state();
    const draft = new Draft({ call } as any, talk.pane, saved.draft, saved.draft_attachments);
    onTestFinished(() => draft.save());
    return {
      draft,
      loses,
      hear: async () => draft.follow(await talk.state()),
      write: (text: string) => (draft.edit(text), draft.save()),
      send: (text: string) => (draft.edit(text), draft.send()),
    };
  };
  return {
    tandem,
    talk,
    openPage,
    stored: async () => (await talk.state()).draft,
    queued: async () => (await talk.state()).queue.map(({ text }: any) => text),
  };
}

test('a second page follows the draft, and neither brings back what was sent nor overwrites what is new', async () => {
  const { openPage, stored } = await start('hold');
  const first = await openPage();
  await first.write('old');
  const [deaf, hearing] = [await openPage(), await openPage()];
  await first.draft.send();
  await first.write('new');

  await deaf.write('old!');
  expect(await stored()).toBe('new\n\n!');
  for (const page of [first, deaf, hearing]) {
    await page.hear();
    expect(page.draft.text).toBe('new\n\n!');
  }
  await hearing.draft.send();
  await first.hear();
  expect([first.draft.text, await stored()]).toEqual(['', '']);
});

test('after a lost request or reply, the page says what became of the message, which arrives once', async () => {
  const { openPage, stored, queued } = await start('hold');
  const { draft, loses, write, send } = await openPage();
  await write('y');
  loses.reply.add('conversation.send');
  await draft.send();
  expect([draft.store.getState(), await stored()]).toEqual([{ text: '', problem: undefined }, '']);

  loses.request.add('conversation.send');
  await send('n');
  expect(draft.store.getState()).toEqual({ text: 'n', problem: expect.stringContaining('did not arrive') });

  const sendUnsure = async (text: string) => {
    loses.reply.add('conversation.send');
    loses.request.add('conversation.arrived');
    await send(text);
    expect(draft.store.getState().problem).toContain('may have arrived');
  };
  await sendUnsure('n');
  await draft.send();
  await sendUnsure('y');
  await write('');
  await send('y');
  expect(await queued()).toEqual(['y', 'n', 'y', 'y']);
});

test.each(['sent', 'emptied', 'passed over', 'let go by a phone'])(
  'the queue waits behind a message that is being edited, until that is %s',
  async (ending) => {
    const { tandem, talk, openPage, queued } = await start('hold');
    for (const text of ['one', 'two']) await talk.post('messages', { text, message_id: text });
    const { draft, hear, write, send } = await openPage();
    const withdraw = (body = {}) =>
      tandem.owner.send('DELETE', `/api/v1/panes/${talk.pane}/messages/one`, body);
    await (ending === 'let go by a phone' ? withdraw({ hold: true }) : draft.withdraw('one'));
    await hear();
    await talk.post('interrupt');
    const state = () => talk.state();
    expect(await until(state, ({ working }) => !working)).toMatchObject({
      queue: [{ text: 'two' }],
      queue_held: true,
    });
    if (ending === 'sent') await send('edited');
    else if (ending === 'emptied') await write('');
    else await (ending === 'passed over' ? talk.post('retry') : withdraw());
    await until(queued, (texts) => texts.length === 0);
    const said = (await talk.entries()).flatMap(({ kind, text }) => (kind === 'user' ? text : []));
    expect(said).toEqual(ending === 'sent' ? ['hold', 'edited', 'two'] : ['hold', 'two']);
  },
);

test('a withdrawn message keeps its place, through a lost reply and a restart, until the box is emptied', async () => {
  const { tandem, talk, openPage, queued } = await start('hold');
  for (const text of ['one', 'two']) await talk.post('messages', { text, message_id: text });
  const before = await openPage();
  before.loses.reply.add('conversation.withdraw');
  await before.draft.withdraw('one');
  await tandem.restart();
  const { draft, hear, write, send } = await openPage();
  expect([draft.text, await queued()]).toEqual(['one', ['two']]);
  await send('hold on');
  await until(queued, (texts) => texts.length === 0);
  const said = async () => (await talk.entries()).flatMap(({ kind, text }) => (kind === 'user' ? text : []));
  expect(await said()).toEqual(['hold', 'hold on', 'two']);

  await talk.ends('done');
  await talk.post('retry', { fresh: true });
  for (const text of ['hold', 'a', 'b', 'c']) await talk.post('messages', { text, message_id: `${text}.` });
  await draft.withdraw('a.');
  await hear();
  await write('');
  await send('d');
  await tandem.owner.delete(`panes/${talk.pane}/messages/b.`);
  await talk.post('messages', { text: 'B', in_place_of: 'b.' });
  expect(await queued()).toEqual(['B', 'c', 'd']);
});
