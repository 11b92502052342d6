// The agents here are stand-ins that print what they are told to. e2e/text-agents.spec.ts has the real ones' screens.
import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { faultOf } from '@shared/settings/check';
import { DEFAULT_SETTINGS } from '@shared/settings/schema';
import { codexEntries, codexFile, lines, writeRecord } from '@test/support/agents/records';
import { STAND_IN, withAgents } from '@test/support/agents/stand-ins';
import { PROMPT } from '@test/support/tandem';
import { agentIn } from './agent-rules';

const RULES = [
  'Helper working footer esc to stop',
  'helper needs_input screen Apply this? (Y)es/(N)o',
  'helper needs_input cursor [y/n]',
];

async function typed(command: string) {
  const agents = await withAgents('/bin/bash', { 'agents.rules': RULES });
  const { tandem, write } = agents;
  write('agents/helper', STAND_IN);
  const start = async () => {
    const id = await tandem.openPane({ cols: 30 });
    await tandem.shows(id, PROMPT);
    await tandem.type(id, `${command}\r`);
    await tandem.shows(id, 'started');
    const summary = async () =>
      (await tandem.owner.get('panes')).panes.find(({ block_id }) => block_id === id)!;
    await expect.poll(async () => (await summary()).typed_agent).not.toBeNull();
    const draw = (text: string) => {
      write(`${id}.screen`, text);
      return tandem.type(id, `clear; cat ${id}.screen\r`);
    };
    const becomes = (status: string, decided_by?: object) =>
      expect.poll(summary).toMatchObject({ status, ...(decided_by && { decided_by }) });
    return { id, summary, draw, becomes, state: () => tandem.services.state().panes[id]! };
  };
  return { ...agents, start, ...(await start()) };
}

test.each([
  ['claude --resume', 'claude'],
  ['node --no-warnings /usr/lib/node_modules/@google/gemini-cli/bundle/gemini.js', 'gemini'],
  ['FOO=1 env C:\\npm\\Codex.CMD', 'codex'],
  ['npx -y @anthropic-ai/claude-code@latest', 'claude'],
  ['npm exec opencode-ai', 'opencode'],
  ['python3.12 /opt/bin/helper', 'helper'],
  ['vim claude', undefined],
  ['npm install -g @openai/codex', undefined],
  ['node server.js codex', undefined],
  ['constructor', undefined],
])('%s starts %s', (line, agent) => {
  expect(agentIn(line.split(' '), { ...DEFAULT_SETTINGS, 'agents.rules': RULES })).toBe(agent);
});

test('a rule that is not in the form is refused, by its text', () => {
  expect(faultOf('agents.rules', RULES, false)).toBeUndefined();
  expect(faultOf('agents.rules', ['helper busy footer esc'], false)).toContain(
    'has "helper busy footer esc", but a rule is',
  );
});

test("a typed agent is named, follows the person's rules however its text wraps, and is a shell again once it exits", async () => {
  const { tandem, id, draw, becomes, state, summary } = await typed('helper');
  expect(await summary()).toMatchObject({ typed_agent: 'helper', title: 'helper', provider: null });
  await draw('Thinking about the cart, so esc to stop');
  await becomes('working', { source: 'rule', rule: RULES[0] });
  await draw('│ Apply this?\n│ (Y)es/(N)o │\n');
  await becomes('needs_input', { source: 'rule', rule: RULES[1] });
  await draw('Run it? [y/n] ');
  await becomes('needs_input');
  await draw('Run it? [y/n] n\nesc to stop');
  await becomes('working');
  await draw('It said esc to stop\none\ntwo\nthree\n');
  await becomes('done', { source: 'no_rule' });
  expect(state().finished).toBe('done');
  await tandem.type(id, 'exit\r');
  await expect.poll(state).toMatchObject({ typedAgent: null, finished: null, title: 'bash' });
});

test('only a known question needs the person, and a report of its own takes the say from the rules', async () => {
  const { tandem, id, draw, becomes, summary } = await typed('opencode');
  await draw('Continue? [y/N] \x07\x1b]9;Look\x07\nesc interrupt\n');
  await becomes('working', { rule: 'working' });
  await draw('\x1b]7501;state=error\x07Permission required\nAllow once\n');
  await becomes('failed', { source: 'report' });
  await tandem.shows(id, 'Allow once');
  expect((await summary()).status).toBe('failed');
  await draw('\x1b]7501;state=clear\x07Permission required\nAllow once\n');
  await becomes('needs_input', { rule: 'permission' });
});

test('after a restart a typed agent is offered Resume in its own conversation, and never in a guessed one', async () => {
  const { tandem, start, ...first } = await typed('codex -s read-only --search Hello');
  const turn = async (
    { draw, becomes }: typeof first | Awaited<ReturnType<typeof start>>,
    ...ids: string[]
  ) => {
    for (const id of ids)
      writeRecord(codexFile(tandem.home, id), lines(codexEntries(tandem.home, id, 'Hello', 'Hi there')));
    await draw('\x1b]7501;state=working\x07');
    await becomes('working');
    await draw('\x1b]7501;state=done\x07');
    await becomes('done');
  };
  const [second, third, own, next] = [await start(), await start(), randomUUID(), randomUUID()];
  await turn(first, own);
  await expect.poll(() => first.state().words).toBe('Hi there');
  await turn(second, next);
  await expect.poll(() => second.state().words).toBe('Hi there');
  await turn(third, randomUUID(), randomUUID());

  await tandem.restart();
  expect([first, second, third].map(({ state }) => [state().offer, state().typedAgent])).toEqual([
    [`codex -s read-only --search resume ${own}`, { id: 'codex', resumable: true }],
    [`codex -s read-only --search resume ${next}`, { id: 'codex', resumable: true }],
    ['codex -s read-only --search Hello', { id: 'codex', resumable: false }],
  ]);
  await tandem.owner.post(`panes/${first.id}/offer`, { accept: true });
  await tandem.shows(first.id, /resume[^]*started/);
  await tandem.owner.post(`panes/${second.id}/offer`, { accept: false });
  expect(second.state().typedAgent).toBeNull();
  await expect.poll(first.state).toMatchObject({ offer: null, typedAgent: { resumable: true } });
  await tandem.restart();
  expect(first.state()).toMatchObject({
    offer: `codex -s read-only --search resume ${own}`,
    typedAgent: { resumable: true },
  });
});
