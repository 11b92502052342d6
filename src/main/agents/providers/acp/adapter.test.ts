// What other agents may do and Gemini CLI does not, played by a puppet through a real instance.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Talk } from '@test/support/agents/talk';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

const update = (sessionUpdate: string, fields: object) => ({
  method: 'session/update',
  params: { sessionId: 's', update: { sessionUpdate, ...fields } },
});
const says = (text: string, fields = {}) =>
  update('agent_message_chunk', { content: { type: 'text', text }, ...fields });
const costs = (amount: number) => update('usage_update', { cost: { amount, currency: 'USD' } });
const stops = (stopReason = 'end_turn') => ({ result: { stopReason } });
const greets = (fields = {}) => [{ result: { protocolVersion: 1, ...fields } }];
const options = (...kinds: string[]) => kinds.map((kind) => ({ optionId: kind, name: `Its ${kind}`, kind }));
const asks = (id: string, ...kinds: string[]) => ({
  id,
  method: 'session/request_permission',
  params: { sessionId: 's', toolCall: { toolCallId: id, title: id }, options: options(...kinds) },
});

async function start(answers = {}) {
  const log = join(scratchFolder(), 'heard');
  const all = { initialize: greets(), 'session/new': [{ result: { sessionId: 's' } }], ...answers };
  const command = [
    'node',
    join(import.meta.dirname, '../../../../../test/support/agents/puppet.js'),
    log,
    JSON.stringify(all),
  ];
  const tandem = await startTandem({ settings: { 'agents.acp': { Puppet: command } } });
  const talk = new Talk(tandem, await tandem.openPane({ view: 'agent', provider: 'Puppet' }));
  const play = (...messages: object[]) => talk.send(JSON.stringify(messages));
  const heard = () =>
    readFileSync(log, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const answerTo = async (id: string) =>
    (
      await until(
        () => heard().filter((each) => each.id === id),
        ([one]) => one,
      )
    )[0];
  return { tandem, talk, play, heard, answerTo };
}

test('a delegating call is a subagent that follows its card', async () => {
  const { tandem, talk, play } = await start();
  const path = `/api/sessions/${talk.pane}/subagents`;
  const call = (toolCallId: string) =>
    update('tool_call', { toolCallId, title: toolCallId, rawInput: { subagent_type: 'scout' } });
  const ends = (toolCallId: string, status: string, rawOutput: string) =>
    update('tool_call_update', { toolCallId, status, rawOutput });
  const found = ends('Find', 'completed', 'Found it.');
  await play(call('Find'), found, found, call('Break'), ends('Break', 'failed', 'No quota.'), call('Linger'));
  await talk.entry(({ text }) => text === 'Linger');
  expect((await tandem.owner.get(path)).subagents).toMatchObject([
    { id: '1', label: 'Find', state: 'finished' },
    { label: 'Break', state: 'failed', error: 'No quota.' },
    { label: 'Linger', state: 'working', takes_messages: false, can_stop: false },
  ]);
  expect((await talk.entries()).flatMap(({ tool }) => tool?.subagent ?? [])).toEqual(['1', '2', '3']);
  expect((await tandem.owner.get(`${path}/1/steps`)).entries).toMatchObject([
    { kind: 'user', text: expect.stringContaining('scout') },
    { kind: 'assistant', text: 'Found it.' },
  ]);
  expect((await tandem.owner.send('POST', `${path}/3/stop`)).status).toBe(409);

  process.kill(
    (await tandem.owner.post('processes')).processes.find(({ name }) => name === 'Puppet')!.pid,
    'SIGKILL',
  );
  await talk.ends('failed');
  expect((await tandem.owner.get(path)).subagents[2]).toMatchObject({
    state: 'failed',
    error: expect.stringContaining('Puppet'),
  });
});

test('updates become text, plans and cards', async () => {
  const { talk, play } = await start();
  const call = {
    toolCallId: 'a',
    title: 'List',
    kind: 'execute',
    rawInput: { command: ['ls', 'a b'], cwd: '/x' },
  };
  const own = { toolCallId: 'a', title: 'mcp__tandem__run', rawInput: { command: 'make' } };
  await play(
    says('One', { messageId: '1' }),
    says('Two', { messageId: '2' }),
    update('plan', { entries: [{ content: 'Look', status: 'pending' }] }),
    update('tool_call', call),
    update('tool_call_update', {
      toolCallId: 'a',
      title: null,
      status: 'completed',
      rawOutput: { output: 'no', exit_code: 2 },
    }),
    update('tool_call', own),
    update('tool_call_update', {
      toolCallId: 'a',
      status: 'completed',
      rawOutput: 'state: done, exit_code: 0\n\nok',
    }),
    update('tool_call', { toolCallId: 'b', title: 'Forgotten' }),
    update('plan', { entries: [{ content: 'Look', status: 'completed' }] }),

    stops(),
  );
  expect(await talk.ends('done')).toMatchObject([
    { text: 'One' },
    { text: 'Two' },
    { tool: { kind: 'plan', plan: [{ text: 'Look', status: 'completed' }] } },
    {
      text: 'List',
      tool: {
        command: "ls 'a b'",
        input: expect.stringContaining('/x'),
        output: 'no',
        exit_code: 2,
        status: 'failed',
      },
    },
    { tool: { command: 'make', shared: true, output: 'ok', exit_code: 0, status: 'done' } },
    { text: 'Forgotten', tool: { status: 'interrupted' } },
  ]);
  expect(await talk.state()).toMatchObject({ starting: false, modes: [], mode: null });
});

test('an unknown update is ignored, and a request that is not offered or is malformed is refused', async () => {
  const { talk, play, answerTo } = await start();
  await play(
    update('something_new', {}),
    { id: 'read', method: 'fs/read_text_file', params: {} },
    { id: 'bad', method: 'session/request_permission', params: {} },
    stops(),
  );
  expect(await talk.ends('done')).toMatchObject([{ text: 'Puppet printed something unexpected.' }]);
  expect((await answerTo('read')).error.code).toBe(-32_601);
  expect((await answerTo('bad')).error.code).toBe(-32_602);
});

test('a turn that stops early says why', async () => {
  const { talk, play } = await start();
  for (const [reason, words] of Object.entries({ refusal: 'refused', max_tokens: 'limit of tokens' })) {
    await play(stops(reason));
    expect(await talk.ends('failed')).toMatchObject([{ text: expect.stringContaining(words) }]);
  }
});

test('a verdict chooses the matching option, and a request that is withdrawn is cancelled', async () => {
  const { tandem, talk, play, heard, answerTo } = await start();
  const all = ['allow_always', 'allow_once', 'reject_always', 'reject_once'];
  await play(
    asks('once', ...all),
    asks('always', ...all),
    asks('no', ...all),
    asks('lasting', 'allow_always', 'reject_always'),
    { ...asks('regretted', ...all), unawaited: true },
    { method: '$/cancel_request', params: { requestId: 'regretted' } },
    { ...asks('abandoned', ...all), unawaited: true },
    stops(),
  );
  expect((await talk.answer({ allow: true })).always).toBe('Its allow_always');
  await talk.answer({ allow: true, always: true });
  await talk.answer({ allow: false, answer: 'Too risky' });
  expect((await talk.answer({ allow: false })).detail).toContain('is to choose “Its allow_always”');
  expect((await talk.ends('done'))[2]!.tool).toMatchObject({ status: 'denied', output: 'Too risky' });
  expect(heard().findLast(({ method }) => method === 'session/prompt').params.prompt[0].text).toBe(
    'The person declined "no". They said: Too risky',
  );
  const answers = await Promise.all(
    ['once', 'always', 'no', 'lasting', 'regretted', 'abandoned'].map(answerTo),
  );
  expect(answers.map(({ result: { outcome } }) => outcome.optionId ?? outcome.outcome)).toEqual([
    'allow_once',
    'allow_always',
    'reject_once',
    'cancelled',
    'cancelled',
    'cancelled',
  ]);
  expect((await tandem.owner.get('approvals')).approvals).toEqual([]);
});

test("a resumed session gets Tandem's server and its mode again, and doubles neither history nor cost", async () => {
  const choices = [
    { value: 'ask', name: 'Ask' },
    { value: 'code', name: 'Code' },
  ];
  const configOptions = [{ id: 'm', category: 'mode', currentValue: 'ask', options: choices }];
  const { tandem, talk, play, heard } = await start({
    initialize: greets({ agentCapabilities: { loadSession: true } }),
    'session/new': [{ result: { sessionId: 's', configOptions } }],
    'session/load': [says('Old'), costs(2), { result: { configOptions } }],
    'session/set_config_option': [{ result: {} }],
  });
  await play(says('Old'), costs(1), costs(2), stops());
  await talk.ends('done');
  await talk.setMode('code');
  await tandem.restart();
  await play(says('New'), costs(3), stops());
  expect(await talk.ends('done')).toMatchObject([{ text: 'New' }]);
  expect(await talk.state()).toMatchObject({ mode: 'code', usage: { cost_usd: 3 } });
  const token = { name: 'TANDEM_TOKEN', value: tandem.agent(talk.pane).credential };
  expect(heard().slice(-3, -1)).toMatchObject([
    {
      params: {
        sessionId: 's',
        mcpServers: [{ name: 'tandem', args: ['mcp'], env: expect.arrayContaining([token]) }],
      },
    },
    { params: { configId: 'm', value: 'code' } },
  ]);
});

test('an agent that cannot resume says so, and can start afresh', async () => {
  const { tandem, talk, play } = await start();
  // There is nothing to resume after a first message that was refused.
  await play({ error: { code: 401, message: 'Bad key' } });
  expect(await talk.ends('failed')).toMatchObject([{ problem: { kind: 'login' } }]);
  await play(stops());
  await talk.ends('done');
  await tandem.restart();
  await play(says('Fresh'), stops());
  expect(await talk.ends('failed')).toMatchObject([{ problem: { kind: 'resume', retry: true } }]);
  await talk.post('retry', { fresh: true });
  expect((await talk.ends('done')).at(-1)).toMatchObject({ text: 'Fresh' });
});

test('a handshake that fails names the cause, and one that hangs can be interrupted', async () => {
  const newer = await start({ initialize: greets({ protocolVersion: 2 }) });
  const locked = await start({
    initialize: greets({ authMethods: [{ name: 'Login', description: 'Run puppet login' }] }),
    'session/new': [{ error: { code: -32_000, message: 'Authentication required' } }],
  });
  const stuck = await start({
    'session/new': [update('available_commands_update', { availableCommands: [{ name: 'x' }] })],
  });
  for (const { play } of [newer, locked, stuck]) await play(stops());
  expect(await newer.talk.ends('failed')).toMatchObject([{ text: expect.stringContaining('version 2') }]);
  expect(await locked.talk.ends('failed')).toMatchObject([
    { problem: { kind: 'login', detail: expect.stringContaining('Run puppet login') } },
  ]);
  await until(
    () => stuck.talk.state(),
    ({ commands }) => commands.length > 0,
  );
  expect([(await stuck.talk.state()).starting, (await newer.talk.state()).starting]).toEqual([true, false]);
  await stuck.talk.post('interrupt');
  expect(await stuck.talk.ends('idle')).toMatchObject([{ text: 'Interrupted.' }]);
});

test('a card that was left running shows its result when the command ends, and none after a restart', async () => {
  const { tandem, talk, play } = await start();
  const leave = async (command: string) => {
    await until(
      () => tandem.agent(talk.pane).post('ptyshell/run', { command, timeout_ms: 100 }),
      ({ state }) => state === 'running' || state === 'needs_input',
    );
    const call = { toolCallId: 'c', title: 'mcp__tandem__run', rawInput: { command }, status: 'completed' };
    await play(update('tool_call', { ...call, rawOutput: 'state: running\nIt is still running.' }), stops());
    expect(await talk.ends('done')).toMatchObject([{ tool: { status: 'unfinished' } }]);
  };
  await leave('until [ -e ~/go ]; do sleep 0.02; done; echo built; (exit 3)');
  writeFileSync(join(tandem.home, 'go'), '');
  const { tool } = await talk.entry((entry) => entry.tool?.status === 'failed');
  expect(tool).toMatchObject({ exit_code: 3, output: 'built' });

  await leave('sleep 600');
  await tandem.restart();
  expect((await talk.entries()).at(-1)!.tool).toMatchObject({ status: 'unknown' });
});

test('only the ways to log in that need no terminal are offered, and a login that hangs can be interrupted', async () => {
  const authMethods = [
    { id: 'web', name: 'In a browser' },
    { id: 'shell', name: 'By command', description: 'Run puppet login', type: 'terminal' },
  ];
  const { talk, play, heard } = await start({
    initialize: greets({ authMethods }),
    'session/new': [{ error: { code: -32_000, message: 'Authentication required' } }],
  });
  await expect(talk.post('login', { method: 'web' })).rejects.toThrow(/409.*offered no way/);
  await play(stops());
  expect(await talk.ends('failed')).toMatchObject([
    {
      problem: {
        logins: [{ id: 'web', name: 'In a browser' }],
        detail: expect.stringContaining('Run puppet login'),
      },
    },
  ]);
  await expect(talk.post('login', { method: 'shell' })).rejects.toThrow(/400.*choose from web/);
  await talk.post('login', { method: 'web' });
  await until(heard, (all) => all.at(-1).params.methodId === 'web');
  await talk.post('interrupt');
  await talk.ends('idle');
  await play(stops());
  expect(await talk.ends('failed')).toMatchObject([{ problem: { kind: 'login' } }]);
});

test("Copilot CLI's own remarks are notices, and the same words from its model are text", async () => {
  const { talk, play } = await start({ initialize: greets({ agentInfo: { name: 'Copilot' } }) });
  const tokens = (inputTokens: number) => ({
    result: { stopReason: 'end_turn', usage: { inputTokens, outputTokens: 1 } },
  });
  await play(
    says('Info: Retrying...'),
    says('Info: /tmp/made'),
    says('Error: one'),
    says(' more. '),
    says('Error: two'),
    tokens(10),
  );
  expect(await talk.ends('done')).toMatchObject([
    { kind: 'notice', text: 'Retrying...' },
    { kind: 'assistant', text: 'Error: one more. Error: two' },
  ]);
  await play(says('Error: Authentication failed with provider'), tokens(25));
  expect(await talk.ends('failed')).toMatchObject([{ problem: { kind: 'login', command: 'copilot login' } }]);
  expect((await talk.state()).usage).toMatchObject({ input_tokens: 25, output_tokens: 1 });
});

test('a message that the agent answered while Tandem was away is not sent again', async () => {
  const unanswered = '[]';
  const { tandem, talk, heard } = await start({
    initialize: greets({ agentCapabilities: { loadSession: true } }),
    'session/load': [
      update('user_message_chunk', { content: { type: 'text', text: unanswered } }),
      says('Unseen'),
      { result: {} },
    ],
  });
  const prompts = () => heard().filter(({ method }) => method === 'session/prompt');
  await talk.send('first');
  await talk.ends('done');
  await talk.send(unanswered);
  await expect.poll(prompts).toHaveLength(2);
  await tandem.restart();
  await talk.post('retry');
  await talk.ends('done');
  expect(prompts().map(({ params }) => params.prompt[0].text === unanswered)).toEqual([false, true, false]);
});
