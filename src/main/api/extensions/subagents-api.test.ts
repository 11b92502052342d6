// Subagents through the public API: an extension's own, and the bundled extension's children.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { install } from '@test/support/extensions/folder';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem } from '@test/support/tandem';

test('an extension announces subagents with steps, and turning it off stops those that still work', async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  const path = `/api/sessions/${pane}/subagents`;
  await install(
    tandem,
    `const report = tandem.announceSubagent('${pane}', {
       label: 'Linter',
       prompt: 'Lint',
       async messages(text) {
         report.tool('a', { status: 'done', output: text });
         report.say('Nearly there.');
         report.end('finished', 'Clean.');
       },
     });
     report.tool('a', { kind: 'command', title: 'make lint' });
     tandem.announceSubagent('${pane}', { label: 'Idler', messages: 'It is deaf.' });`,
  );
  await tandem.owner.post(`${path}/1/input`, { text: 'Hurry' });
  expect((await tandem.owner.get(`${path}/1/steps`)).entries).toMatchObject([
    { text: 'Lint', by: 'agent' },
    { text: 'make lint', tool: { kind: 'command', status: 'done', output: 'Hurry' } },
    { text: 'Hurry', by: 'human' },
    { text: 'Nearly there.' },
    { text: 'Clean.' },
  ]);
  await tandem.owner.patch('extensions/notes', { enabled: false });
  expect((await tandem.owner.get(path)).subagents).toMatchObject([
    { state: 'finished' },
    { state: 'stopped' },
  ]);
});

test("the bundled tools are off at first, and give a child's answer, failure or stop to its own pane alone", async () => {
  const answers = {
    initialize: [{ result: { protocolVersion: 1 } }],
    'session/new': [{ result: { sessionId: 's' } }],
  };
  const script = join(import.meta.dirname, '../../../../test/support/agents/puppet.js');
  const Puppet = ['node', script, join(scratchFolder(), 'heard'), JSON.stringify(answers)];
  const tandem = await startTandem({ settings: { 'agents.acp': { Puppet } } });
  const pane = await tandem.openPane({ view: 'agent', provider: 'Puppet' });
  const call = async (name: string, input: object, from = pane) => {
    const { body } = await tandem.agent(from).send('POST', `agent-tools/${name}`, { input });
    return body.text ?? body.error;
  };
  const delegate = (steps: object[], more = {}) =>
    call('delegate', { label: 'Scout', prompt: JSON.stringify(steps), ...more });
  expect(await delegate([])).toContain('No extension that is on');
  await tandem.owner.patch('extensions/subagents', { enabled: true });

  const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Found it.' } };
  const says = { method: 'session/update', params: { sessionId: 's', update } };
  expect(await delegate([says, { result: { stopReason: 'end_turn' } }])).toBe(
    'Subagent 1 finished.\n\nFound it.',
  );
  expect(await delegate([{ error: { code: -32603, message: 'No quota.' } }])).toMatch(
    /^Subagent 2 failed: .*No quota/s,
  );
  expect(await delegate([], { timeout_ms: 0 })).toContain('call wait_for_subagent with subagent="3"');
  expect(await call('stop_subagent', { subagent: '3' }, await tandem.openPane())).toContain(
    'no subagent "3"',
  );
  expect(await call('stop_subagent', { subagent: '3' })).toContain('was stopped');
  expect(await call('wait_for_subagent', { subagent: '1' })).toContain('Found it.');
  expect(await delegate([], { prompt: ' ' })).toMatch(/^prompt: /);
  expect(await call('wait_for_subagent', { subagent: '1' })).toContain('Found it.');
});
