// Subagents from a source of the test's own, through a real instance.
import type { SubagentSource } from 'tandem-extension';
import { expect, test } from 'vitest';
import { SUBAGENT_STEPS } from '@shared/api/subagents';
import { pairDevice } from '@test/support/client';
import { startTandem } from '@test/support/tandem';
import { SUBAGENTS_KEPT } from './subagents';

async function open() {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ view: 'agent' });
  const path = (id: string = pane) => `/api/sessions/${id}/subagents`;
  return {
    tandem,
    pane,
    path: path(),
    announce: (source: Partial<SubagentSource> = {}) =>
      tandem.services.subagents.announce(tandem.services.panes.find(pane)!, {
        label: 'Scout',
        messages: 'It is deaf.',
        ...source,
      }),
    list: async (id?: string) => (await tandem.owner.get(path(id))).subagents,
    steps: async (agent: string, id?: string) =>
      (await tandem.owner.get(`${path(id)}/${agent}/steps?limit=500`)).entries.map(
        ({ kind, text, tool }: any) => `${tool?.status ?? kind}: ${text}`,
      ),
  };
}

test('one is messaged and stopped as far as its source allows, and each refusal names its cause', async () => {
  const { tandem, pane, path, announce, list, steps } = await open();
  const heard: string[] = [];
  const child = announce({
    prompt: 'Look around',
    messages: async (text) => void heard.push(text),
    stop: async () => child.end({ state: 'stopped' }),
  });
  announce();
  announce({
    messages: () => Promise.reject(new Error('busy')),
    stop: () => Promise.reject(new Error('stuck')),
  });
  const post = async (route: string, body?: object) => {
    const answer = await tandem.owner.send('POST', `${path}/${route}`, body);
    return `${answer.status} ${answer.body.error ?? ''}`;
  };
  expect((await list()).map((each: any) => each.takes_messages)).toEqual([true, false, true]);
  expect(await post('1/input', { text: 'Go left' })).toBe('200 ');
  expect(await post('1/input')).toMatch(/^400 text/);
  expect(await post('2/input')).toBe('409 It is deaf.');
  expect(await post('3/input', { text: 'Hello' })).toMatch(/^409 .*busy/);
  expect(await post('3/stop')).toMatch(/^409 .*stuck/);
  expect(await post('4/stop')).toMatch(/^404/);
  expect(await post('1/stop')).toBe('200 ');
  expect(await post('1/stop')).toMatch(/^409 .*ended/);
  expect(await post('1/input', { text: 'Too late' })).toMatch(/^409 .*ended/);
  child.text('a', 'assistant', 'After its end');
  expect(heard).toEqual(['Go left']);
  expect(await steps('1')).toEqual(['user: Look around', 'user: Go left']);
  expect((await tandem.owner.get(`panes/${pane}/transcript`)).entries).toEqual([]);

  const { client: phone } = await pairDevice(tandem.owner, 'view');
  expect((await phone.get(path)).subagents).toHaveLength(3);
  await tandem.owner.patch(`panes/${pane}`, { private: true });
  for (const route of [path, `${path}/1/steps`]) expect((await phone.send('GET', route)).status).toBe(404);
});

test('they are bounded, outlast a restart, come back with a reopened pane, and go with a closed one', async () => {
  const { tandem, pane, announce, list, steps } = await open();
  const busy = announce();
  for (let step = 1; step <= SUBAGENT_STEPS; step++) busy.notice(`Step ${step}`);
  busy.tool('call', { title: 'make', kind: 'command' });
  for (let count = 0; count < SUBAGENTS_KEPT; count++)
    announce({ prompt: 'Try' }).end({ state: 'failed', text: 'No quota.' });

  await tandem.restart();
  await tandem.owner.delete(`panes/${pane}`);
  const reopened = (await tandem.owner.post('panes/reopen')).block_id;
  const all = await list(reopened);
  expect(all).toHaveLength(SUBAGENTS_KEPT);
  expect(all.slice(0, 2)).toMatchObject([
    { id: '1', state: 'stopped' },
    { id: '3', state: 'failed', error: 'No quota.' },
  ]);
  const kept = await steps('1', reopened);
  expect([kept[0], kept.at(-1)]).toEqual(['notice: Step 2', 'interrupted: make']);
  expect(tandem.rows('SELECT id FROM entries')).toHaveLength(SUBAGENT_STEPS + SUBAGENTS_KEPT - 1);

  await tandem.owner.delete(`panes/${reopened}`);
  await tandem.restart();
  expect(tandem.rows('SELECT id FROM entries UNION SELECT id FROM subagents')).toEqual([]);
});
