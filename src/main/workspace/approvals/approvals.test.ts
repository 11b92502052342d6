import { expect, test } from 'vitest';
import { pairDevice } from '@test/support/client';
import { startTandem } from '@test/support/tandem';

const QUESTIONS = ['Which?', 'Why?'].map((text) => ({ text, options: [], multiple: false }));

test('a bad answer leaves the question waiting, and the first good one wins', async () => {
  const tandem = await startTandem();
  const { approvals, panes } = tandem.services;
  const pane = panes.get(await tandem.openPane({ view: 'agent' }));
  const verdict = approvals.ask(pane, { kind: 'question', summary: 'Two questions', questions: QUESTIONS });
  const answer = (body: object) => tandem.owner.send('POST', `approvals/${id}`, body);
  const id = approvals.of(pane)[0]!.id;

  expect((await answer({})).body.error).toBe('allow: is required.');
  expect((await answer({ allow: true, answer: 'one' })).body.error).toMatch(/^answer: .* 2\.$/);
  expect((await answer({ allow: true, answer: ['a', 'b'], always: true })).body.error).toMatch(/^always: /);
  const race = await Promise.all([
    answer({ allow: true, answer: ['a', 'b'] }),
    answer({ allow: true, answer: ['a', 'b'] }),
  ]);
  expect(race.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 409]);
  expect(await verdict).toEqual({ allow: true, always: false, answers: ['a', 'b'] });
  expect(tandem.services.statuses.of(pane).status).toBe('idle');
});

test("a private pane's approval is hidden from a phone, and one that is withdrawn has no verdict", async () => {
  const tandem = await startTandem();
  const { approvals, panes } = tandem.services;
  const pane = panes.get(await tandem.openPane({ view: 'agent' }));
  const phone = (await pairDevice(tandem.owner, 'type')).client;
  const withdrawn = new AbortController();
  const verdict = approvals.ask(pane, { kind: 'tool', summary: 'Run it?' }, withdrawn.signal);
  const [{ id }] = (await phone.get('approvals')).approvals;

  await tandem.owner.patch(`panes/${pane.id}`, { private: true });
  expect(await phone.get('approvals')).toEqual({ approvals: [] });
  expect((await phone.send('POST', `approvals/${id}`, { allow: true })).status).toBe(404);
  withdrawn.abort();
  expect(await verdict).toBeUndefined();
  expect((await tandem.owner.send('POST', `approvals/${id}`, { allow: true })).status).toBe(409);
});
