// The real Codex, with a scripted model, through a real instance. e2e/providers.spec.ts has what every provider does.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Talk } from '@test/support/agents/talk';
import { TOOLS } from '@test/support/agents/tools';
import { screenshot } from '@test/support/attachments/images';
import { prepareAgentHome } from '@test/support/models/home';
import { Pause } from '@test/support/models/script';
import { ModelServer } from '@test/support/models/server';
import { story } from '@test/support/story';
import type { Later } from '@test/support/system/scratch';
import { TestTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import type { ProviderSetup } from '../adapter';
import { adapter } from './adapter';
import { offerOf } from './approvals';
import { scriptIn } from './cards';
import { Steps } from './steps';

/** An instance in the test's process has no `tandem mcp`, which Codex is told to wait for. Each start undoes this. */
function standInForMcp({ dataFolder }: TestTandem) {
  const results = {
    initialize: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'a', version: '1' },
    },
    'tools/list': { tools: [{ name: 'stand_in_tool', inputSchema: { type: 'object' } }] },
  };
  const rule = (method: string, body: object) =>
    `s|.*"id":([0-9]+),"method":"${method}".*|{"jsonrpc":"2.0","id":\\1,${JSON.stringify(body).slice(1)}|p`;
  const answer = [
    ...Object.entries(results).map(([method, result]) => rule(method, { result })),
    rule('[^"]*', { error: { code: -32_601, message: 'Method not found' } }),
  ].join(';');
  writeFileSync(join(dataFolder, 'bin/tandem'), `#!/bin/sh\nexec sed -Eun '${answer}'\n`);
}

async function start(later: Later = onTestFinished) {
  const model = await ModelServer.start();
  later(() => model.close());
  const tandem = new TestTandem({ later });
  const cwd = join(tandem.home, 'project');
  mkdirSync(cwd);
  prepareAgentHome(tandem.home, model.url, [cwd]);
  await tandem.start();
  standInForMcp(tandem);
  const talk = new Talk(tandem, await tandem.openPane({ view: 'agent', provider: 'codex', cwd }));
  return { model, tandem, cwd, talk };
}

const exec = (cmd: string, more = {}) => ({ tool: 'exec_command', input: { cmd, ...more } });

describe('a conversation with Codex', () => {
  const scene = story((later) => start(later));

  test('it is in the mode that its settings choose, and reports its tokens and rate limits', async () => {
    const { model, talk } = scene();
    model.headers = {
      'x-codex-primary-used-percent': '42',
      'x-codex-primary-window-minutes': '300',
      'x-codex-primary-reset-at': '4000000000',
    };
    model.on('greet', { text: 'Hello.' });
    await talk.send('greet');
    await talk.ends('done');
    expect(await talk.state()).toMatchObject({
      mode: 'auto',
      model: 'scripted',
      models: expect.arrayContaining([expect.objectContaining({ id: expect.stringContaining('gpt') })]),
      usage: { input_tokens: 10, output_tokens: 10 },
      rate_limits: [{ name: '5 hours', used_percent: 42, resets_ms: 4e12 }],
    });
  });

  test('Always allows commands that start the same way, and says so', async () => {
    const { model, cwd, talk } = scene();
    const touch = (name: string) =>
      exec(`touch ${name}`, {
        sandbox_permissions: 'require_escalated',
        justification: 'Why',
        prefix_rule: ['touch'],
      });
    model.on('twice', touch('a'), touch('b'), { text: 'Done.' });
    await talk.send('twice');
    expect(await talk.answer({ allow: true, always: true })).toMatchObject({
      summary: 'Codex wants to run a command',
      detail: 'touch a\n\nWhy',
      always: expect.stringContaining('start with “touch”'),
    });
    await talk.ends('done');
    expect(existsSync(join(cwd, 'b'))).toBe(true);
  });

  test('with full access nothing is asked, and a command that outlasts the turn shows its result later', async () => {
    const { model, cwd, talk } = scene();
    await talk.setMode('fullAccess');
    const lasting = 'echo early; sleep 0.3; echo started; until [ -e go ]; do sleep 0.05; done; exit 5';
    model.on('linger', exec(lasting, { yield_time_ms: 600 }), { text: 'It goes on.' });
    await talk.send('linger');
    expect((await talk.ends('done'))[0]!.tool).toMatchObject({ command: lasting, status: 'unfinished' });
    await talk.entry(({ tool }) => tool?.output?.includes('started') === true);
    writeFileSync(join(cwd, 'go'), '');
    await talk.entry(({ tool }) => tool?.exit_code === 5 && tool.status === 'failed');
  });

  test("a subagent asks in its own name, keeps its steps apart, and outlives its parent's turn", async () => {
    const { model, tandem, talk } = scene();
    await talk.setMode('default');
    const spawn = { tool: 'spawn_agent', namespace: 'multi_agent_v1', input: { message: 'SCOUT the tests' } };
    model
      .on('delegate', spawn, { text: 'Sent.' })
      .on('SCOUT', TOOLS.codex.command('mkdir seen'), { text: 'Found it.' });
    await talk.send('delegate');
    expect((await talk.approval()).summary).toBe('Subagent “SCOUT the tests” wants to run a command');
    await until(
      () => talk.state(),
      ({ working }) => !working,
    );
    await talk.answer({ allow: true });
    await talk.entry(({ tool }) => tool?.kind === 'delegate' && tool.status === 'done');
    const { entries } = await tandem.owner.get(`/api/sessions/${talk.pane}/subagents/1/steps`);
    expect(entries.map(({ text }: any) => text)).toEqual(['SCOUT the tests', 'mkdir seen', 'Found it.']);
    expect((await talk.ends('done')).map(({ text }) => text)).not.toContain('Found it.');
  });

  test('a picture that the model refuses is taken back, and sent again as a path', async () => {
    const { model, tandem, talk } = scene();
    model.objection = (body) => body.includes('input_image') && 'No pictures here.';
    const image = await tandem.services.attachments.add('a.png', Readable.from([screenshot(64, 40)]));
    await talk.post('messages', { text: 'greet', attachments: [image] });
    expect(await talk.ends('done')).toMatchObject([
      { text: expect.stringMatching(/only their paths.*No pictures here/) },
      { text: 'Hello.' },
    ]);
  });

  test('a resumed thread counts no tokens twice, and /compact is its own request', async () => {
    const { tandem, talk } = scene();
    const { usage } = await talk.state();
    await tandem.restart();
    standInForMcp(tandem);
    await talk.send('/compact');
    expect((await talk.ends('done')).at(-1)!.text).toMatch(/^Compacted/);
    expect((await talk.state()).usage.input_tokens).toBe(usage.input_tokens! + 10);
  });

  test("with no deprecated `-c`, it has Tandem's tools after a resume, and after a message is taken back", async () => {
    const { model, talk } = scene();
    model.on('falter', { fail: 400 });
    await talk.send('falter');
    await talk.ends('failed');
    model.on('falter', { text: 'Better.' });
    await talk.post('retry');
    await talk.ends('done');
    const offered = model
      .requestsWith('falter')
      .map(({ body }) => JSON.stringify(body).includes('stand_in_tool'));
    expect(offered).toEqual([true, true]);
    expect(adapter.launch({ mcp: { env: {} } } as ProviderSetup).args).toEqual(['app-server']);
  });

  test('a turn that is interrupted as it starts does end', async () => {
    const { model, talk } = scene();
    model.on('stall', { pause: new Pause() });
    await talk.send('stall');
    await talk.post('interrupt');
    expect((await talk.ends('idle')).at(-1)!.text).toBe('Interrupted.');
  });

  test('a thread whose record has gone says that it cannot resume', async () => {
    const { tandem, talk } = scene();
    await tandem.stop();
    rmSync(join(tandem.home, '.codex/sessions'), { recursive: true });
    await tandem.start();
    standInForMcp(tandem);
    await talk.send('greet');
    expect((await talk.ends('failed')).at(-1)).toMatchObject({ problem: { kind: 'resume' } });
  });

  test('with no login it says so before any request', async () => {
    const { tandem, talk } = scene();
    writeFileSync(
      join(tandem.home, '.codex/config.toml'),
      '[analytics]\nenabled = false\n[features]\nplugins = false\n',
    );
    await talk.post('retry', { fresh: true });
    expect((await talk.ends('failed')).at(-1)).toMatchObject({
      problem: { kind: 'login', command: 'codex login' },
    });
  });
});

test.each([
  [`/bin/bash -c 'echo "a b"'`, 'echo "a b"'],
  [String.raw`/bin/zsh -lc "it's \"so\" "'$HOME'`, `it's "so" $HOME`],
  ['sh -c ls', 'ls'],
  [`bash -c 'ls' more`, `bash -c 'ls' more`],
  [`python -c 'ls'`, `python -c 'ls'`],
])('the script in %s is shown whole, or else the whole command', (command, shown) => {
  expect(scriptIn(command)).toBe(shown);
});

test('questions are answered by their ids, and a secret or a form is refused unasked', () => {
  const asking = { who: 'Codex', cwd: '/', steps: new Steps('/', {} as never) };
  const question = { id: 'q', question: 'Which?', options: [{ label: 'This' }] };
  const offer = offerOf('item/tool/requestUserInput', { questions: [question] }, asking);
  expect(offer.request).toMatchObject({ kind: 'question', questions: [{ text: 'Which?' }] });
  expect(offer.answer({ allow: true, always: false, answers: ['This'] })).toEqual({
    answers: { q: { answers: ['This'] } },
  });
  const secret = offerOf(
    'item/tool/requestUserInput',
    { questions: [{ ...question, isSecret: true }] },
    asking,
  );
  expect(secret.request).toContain('was refused');
  const form = { serverName: 'db', message: 'Name?', requestedSchema: { properties: { name: {} } } };
  expect(offerOf('mcpServer/elicitation/request', form, asking).request).toContain('cannot show: Name?');
});
