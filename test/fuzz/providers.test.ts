// Both providers' streams, damaged at random and printed by a stand-in agent into a real conversation.
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type CallName, operations } from '@shared/api';
import { requestFor } from '@shared/api/request';
import { Talk } from '../support/agents/talk';
import { SEEDS, tell } from '../support/fuzz';
import { until } from '../support/wait';
import { startInertTandem } from './inert-tandem';
import { acpLines, claudeLines, turns } from './provider-lines';

const TURNS = 15;
const SHOWN: CallName[] = [
  'conversation.state',
  'conversation.transcript',
  'approvals.list',
  'jobs.list',
  'subagents.list',
  'panes.list',
];

const call = (name: string, content: string, is_error: boolean) => [
  {
    type: 'assistant',
    message: { content: [{ type: 'tool_use', id: name, name, input: { command: 'true' } }] },
  },
  { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: name, content, is_error }] } },
];

const PROTOCOLS = [
  { protocol: 'stream-json', provider: 'claude', lines: claudeLines },
  { protocol: 'ACP', provider: 'replayer', lines: acpLines },
];

test.for(PROTOCOLS.flatMap((each) => SEEDS.map((seed) => ({ ...each, seed }))))(
  'after any lines of $protocol the turn ends, and all that is shown is well formed (seed $seed)',
  async ({ protocol, provider, lines, seed }) => {
    const tandem = await startInertTandem({ replayClaude: true });
    const pane = await tandem.openPane({ view: 'agent', provider });
    const talk = new Talk(tandem, pane);
    let printed = 0;
    const property = fc.asyncProperty(turns(lines(join(tandem.home, 'output'))), async (turn) => {
      printed += turn.length;
      await talk.send(JSON.stringify(turn));
      await until(
        () => talk.state(),
        ({ working }) => !working,
      );
      for (const name of SHOWN) {
        const body = await tandem.owner.get(requestFor(name, { id: pane, pane } as never).path);
        expect(operations[name].output.safeParse(body).error?.message, name).toBeUndefined();
      }
    });
    await fc.assert(property, { seed, numRuns: TURNS, endOnFailure: true });
    tell(`${printed} lines of ${protocol}`);
    expect((await talk.entries()).map(({ kind }) => kind)).toContain('tool');
  },
);

test('a number that no count or exit code can be is left out', async () => {
  const tandem = await startInertTandem({ replayClaude: true });
  const talk = new Talk(tandem, await tandem.openPane({ view: 'agent', provider: 'claude' }));
  const huge = '9'.repeat(400);
  const task = { type: 'system', task_id: 'task', task_type: 'local_bash', is_backgrounded: true };
  const spent = [3, 0.5, -1, Number.MAX_SAFE_INTEGER, 1e308, 4].map((input_tokens) => ({
    type: 'result',
    is_error: false,
    usage: { input_tokens },
  }));
  await talk.send(
    JSON.stringify([
      ...call('Bash', `Exit code ${huge}\nNo`, true),
      ...call('mcp__tandem__run', `state: done, exit_code: ${huge}`, false),
      { ...task, subtype: 'task_started' },
      { ...task, subtype: 'task_notification', summary: `exit code ${huge}` },
      ...spent,
    ]),
  );
  await expect.poll(async () => (await talk.state()).usage.input_tokens).toBe(7);
  const { jobs } = await tandem.owner.get(`/api/sessions/${talk.pane}/background`);
  const calls = (await talk.entries()).flatMap(({ tool }) => tool ?? []);
  expect([...calls, ...jobs].map(({ exit_code }) => exit_code)).toEqual([undefined, undefined, undefined]);
});

test('a word that every object inherits is as unknown as any other', async () => {
  const tandem = await startInertTandem({ replayClaude: true });
  const talk = new Talk(tandem, await tandem.openPane({ view: 'agent', provider: 'claude' }));
  const task = { type: 'system', task_id: 'task', task_type: 'local_agent', tool_use_id: 'Agent' };
  const [use, result] = call('Agent', 'Started', false);
  await talk.send(
    JSON.stringify([
      ...call('mcp__tandem__run', 'state: constructor', false),
      use,
      { ...task, subtype: 'task_started' },
      { ...result, tool_use_result: { isAsync: true } },
      { ...task, subtype: 'task_notification', status: 'constructor' },
    ]),
  );
  expect((await talk.ends('done')).map(({ tool }) => tool?.status)).toEqual(['unknown', 'failed']);
  expect((await tandem.owner.get(`/api/sessions/${talk.pane}/subagents`)).subagents).toMatchObject([
    { state: 'failed' },
  ]);
  expect((await tandem.owner.post('attachments/upload?name=a.constructor', 'Some text')).mime).toBe(
    'text/plain',
  );
});
