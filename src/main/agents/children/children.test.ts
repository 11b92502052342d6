// Child conversations, played by a puppet through a real instance.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ConversationRequest } from 'tandem-extension';
import { expect, test } from 'vitest';
import { Talk } from '@test/support/agents/talk';
import { isAlive } from '@test/support/children';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { MAX_IN_A_PANE } from './children';

const update = (sessionUpdate: string, fields: object) => ({
  method: 'session/update',
  params: { sessionId: 's', update: { sessionUpdate, ...fields } },
});
const says = (text: string) => update('agent_message_chunk', { content: { type: 'text', text } });
const delegates = (label: string) =>
  update('tool_call', { toolCallId: label, title: 'tandem/delegate', rawInput: { label } });
const asks = {
  id: 'q',
  method: 'session/request_permission',
  params: {
    sessionId: 's',
    toolCall: { toolCallId: 'q', title: 'Sweep' },
    options: [{ optionId: 'yes', name: 'Yes', kind: 'allow_once' }],
  },
};
const stops = { result: { stopReason: 'end_turn' } };

async function open() {
  const log = join(scratchFolder(), 'heard');
  const modes = {
    currentModeId: 'yolo',
    availableModes: ['yolo', 'default', 'plan'].map((id) => ({ id, name: id })),
  };
  const puppet = (answers = {}) => [
    'node',
    join(import.meta.dirname, '../../../../test/support/agents/puppet.js'),
    log,
    JSON.stringify({
      initialize: [{ result: { protocolVersion: 1 } }],
      'session/new': [{ result: { sessionId: 's', modes } }],
      'session/set_mode': [{ result: {} }],
      ...answers,
    }),
  ];
  const agents = {
    Puppet: puppet(),
    Stranger: puppet({ 'session/new': [{ error: { code: -32000, message: 'Authentication required' } }] }),
    Stubborn: puppet({ 'session/set_mode': [{ error: { code: -32603, message: 'No.' } }] }),
    Absent: ['no-such-agent'],
    Brittle: ['sh', '-c', 'echo Out of memory >&2; exit 3'],
  };
  const tandem = await startTandem({ settings: { 'agents.acp': agents } });
  const talk = new Talk(tandem, await tandem.openPane({ view: 'agent', provider: 'Puppet' }));
  const start = (script: object[], request: Partial<ConversationRequest> = {}, pane = talk.pane) =>
    tandem.services.children.start(tandem.services.panes.get(pane), {
      label: 'Scout',
      prompt: JSON.stringify(script),
      ...request,
    });
  const modesSet = () => [...readFileSync(log, 'utf8').matchAll(/"modeId":"(\w+)"/g)].map(([, id]) => id);
  return { tandem, talk, start, modesSet };
}

test("a child asks through its pane, follows its mode, takes a message, and leaves the pane's status alone", async () => {
  const { tandem, talk, start, modesSet } = await open();
  await talk.send(JSON.stringify([delegates('Other'), delegates('Scout')]));
  await talk.entry(({ id }) => id === 3);
  await talk.setMode('default');
  const child = await start([asks, delegates('Deeper'), { ...asks, id: 'r' }, says('Swept.'), stops], {
    tool: 'delegate',
  });
  expect((await talk.entries()).slice(1)).toMatchObject([
    { tool: { kind: 'other' } },
    { text: 'Scout', tool: { kind: 'delegate', subagent: '1' } },
  ]);
  expect((await talk.answer({ allow: true })).summary).toBe('Subagent “Scout”: Sweep');
  await talk.approval();
  await expect(start([], { label: 'Deeper', tool: 'delegate' })).rejects.toThrow('cannot start another');
  await talk.setMode('plan');
  await until(modesSet, (all) => all.join() === 'default,default,plan,plan');
  await expect(start([], { provider: 'Stubborn' })).rejects.toThrow('"plan", forbids');

  const text = JSON.stringify([
    says('Dusted.'),
    update('usage_update', { cost: { amount: 2, currency: 'USD' } }),
    stops,
  ]);
  await tandem.owner.post(`/api/sessions/${talk.pane}/subagents/1/input`, { text });
  const pid = child.pid!;
  await talk.answer({ allow: true });
  expect(await child.ended).toEqual({
    state: 'finished',
    text: `Swept.\n\n[The person wrote to the subagent: ${text}]\n\nDusted.`,
  });
  await until(
    () => isAlive(pid),
    (still) => !still,
  );
  expect((await talk.state()).usage.cost_usd).toBe(2);
  expect(tandem.services.statuses.reported(tandem.services.panes.get(talk.pane)).status).toBe('working');
  expect((await tandem.owner.get(`/api/sessions/${talk.pane}/subagents`)).subagents).toHaveLength(1);
});

test('a failure gives its cause, and a child never works in a mode that its pane has left', async () => {
  const { tandem, start } = await open();
  const cause = async (provider: string) => (await (await start([], { provider })).ended).text;
  expect(await cause('Absent')).toContain('is not installed');
  expect(await cause('Stranger')).toContain('logged in');
  expect(await cause('Brittle')).toMatch(/exited with code 3\.\n.*Out of memory/s);
  await expect(cause('Unknown')).rejects.toThrow('holds no conversation');

  const pane = await tandem.openPane({ view: 'agent', provider: 'Stubborn' });
  const { conversations, panes } = tandem.services;
  const parent = conversations.of(panes.get(pane));
  await new Talk(tandem, pane).send(
    JSON.stringify([update('current_mode_update', { currentModeId: 'plan' })]),
  );
  await until(
    () => parent.state.mode,
    (mode) => mode === 'plan',
  );
  const child = await start([says('Too free.'), stops], {}, pane);
  expect(await child.ended).toEqual({
    state: 'failed',
    text: 'Stubborn started in the mode "yolo", and not in "plan".',
  });
});

test('few work at once, and they end with their questions when stopped, when the pane closes, and at a quit', async () => {
  const { tandem, talk, start } = await open();
  const terminal = await tandem.openPane();
  const children = [];
  for (let count = 0; count < MAX_IN_A_PANE; count++) children.push(await start([asks]));
  await expect(start([asks])).rejects.toThrow('wait for one to end');
  children.push(await start([asks], { provider: 'Puppet' }, terminal));
  const asking = async () => (await tandem.owner.get('approvals')).approvals.length;
  await until(asking, (count) => count === MAX_IN_A_PANE + 1);
  const pids = children.map(({ pid }) => pid!);
  const left = (count: number) =>
    until(
      () => pids.filter(isAlive).length,
      (found) => found === count,
    );
  expect(await tandem.services.runningIn([tandem.services.panes.get(talk.pane)])).toHaveLength(MAX_IN_A_PANE);

  await tandem.owner.post(`/api/sessions/${talk.pane}/subagents/1/stop`);
  expect(await asking()).toBe(MAX_IN_A_PANE);
  await left(MAX_IN_A_PANE);
  await tandem.owner.delete(`panes/${talk.pane}?force=true`);
  await left(1);
  await tandem.restart();
  await left(0);
  for (const { ended } of children) expect((await ended).state).toBe('stopped');
});
