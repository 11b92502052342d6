// The real Claude Code, with a scripted model, through a real instance.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Entry } from '@shared/transcript';
import { grainy, look } from '@test/support/attachments/images';
import { prepareAgentHome } from '@test/support/models/home';
import { Pause } from '@test/support/models/script';
import { ModelServer } from '@test/support/models/server';
import { story } from '@test/support/story';
import type { Later } from '@test/support/system/scratch';
import { TestTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const bash = (command: string, more = {}) => ({ tool: 'Bash', input: { command, ...more } });
const agent = (prompt: string) => ({
  tool: 'Agent',
  input: { description: `Do ${prompt.toLowerCase()}`, prompt },
});
const lines = (entries: Entry[]) => entries.map(({ kind, text, tool }) => `${tool?.status ?? kind}: ${text}`);

/** `settings` are the project's own for Claude Code, which it reads at each start. */
async function openClaude(settings: object = {}, later: Later = onTestFinished) {
  const model = await ModelServer.start();
  later(() => model.close());
  const tandem = new TestTandem({ later });
  const cwd = join(tandem.home, 'project');
  mkdirSync(join(cwd, '.claude'), { recursive: true });
  writeFileSync(join(cwd, '.claude/settings.json'), JSON.stringify(settings));
  prepareAgentHome(tandem.home, model.url, [cwd]);
  await tandem.start();
  const id = await tandem.openPane({ view: 'agent', provider: 'claude', cwd });

  const post = (path: string, body = {}) => tandem.owner.post(`panes/${id}/${path}`, body);
  const state = () => tandem.owner.get(`panes/${id}/conversation`);
  // An instance in the test's process has no `tandem mcp`, and the transcript says so.
  const entries = async (): Promise<Entry[]> =>
    (await tandem.owner.get(`panes/${id}/transcript`)).entries.filter(
      ({ text }) => !text.startsWith("Tandem's tools"),
    );
  const approvals = async () => (await tandem.owner.get('approvals')).approvals;
  const asked = async () => (await until(approvals, (all) => all.length))[0]!;
  /** Waits for the turn's end, and gives what follows the last message. */
  const ended = async () => {
    await until(state, ({ working }) => !working);
    const all = await entries();
    return all.slice(all.findLastIndex(({ kind }) => kind === 'user') + 1);
  };
  const send = (text: string) => post('messages', { text });
  return {
    model,
    tandem,
    cwd,
    id,
    post,
    state,
    entries,
    approvals,
    asked,
    ended,
    send,
    status: async () => (await tandem.owner.get('panes')).panes.find((pane) => pane.block_id === id)!.status,
    setMode: (mode: string) => tandem.owner.patch(`panes/${id}/conversation`, { mode }),
    say: (text: string) => send(text).then(ended),
    answer: async (verdict: { allow: boolean; always?: boolean; answer?: string }) => {
      const approval = await asked();
      await tandem.owner.post(`approvals/${approval.id}`, verdict);
      return approval;
    },
  };
}

describe('tools and requests for permission', () => {
  const scene = story((later) => openClaude({ env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' } }, later));
  const options = ['Red', 'Blue'].map((label) => ({ label, description: label }));
  const unified = '@@ -1,3 +1,3 @@\n one\n-two\n+$&\n three';

  test('it describes its modes and commands', async () => {
    const { post, state } = scene();

    await post('conversation/start');
    const described = await until(state, (now) => now.model);
    expect(described.mode).toBe('default');
    expect(described.modes.map((mode) => mode.id)).toEqual([
      'default',
      'acceptEdits',
      'plan',
      'auto',
      'dontAsk',
    ]);
    expect(described.commands).toContainEqual(expect.objectContaining({ name: 'compact' }));
  });

  test('a command asks first, and Always names the rule that it would add', async () => {
    const { model, cwd, send, answer } = scene();
    const file = join(cwd, 'a.txt');
    writeFileSync(file, 'one\ntwo\nthree\n');
    writeFileSync(join(cwd, 'dot.png'), Buffer.from(PIXEL, 'base64'));

    model.on(
      'WORK',
      { think: 'Hm.' },
      { text: ['Let me ', 'look.'] },
      { tool: 'TaskCreate', input: { subject: 'Count', description: 'Count' } },
      { tool: 'TaskCreate', input: { subject: 'Check', description: 'Check' } },
      { tool: 'TaskUpdate', input: { taskId: '1', status: 'in_progress' } },
      bash('touch made; echo out; exit 3'),
      bash('touch denied'),
      bash('touch again'),
      bash('touch again'),
      { tool: 'Read', input: { file_path: join(cwd, 'dot.png') } },
      { tool: 'Read', input: { file_path: file } },
      { tool: 'Edit', input: { file_path: file, old_string: 'two', new_string: '$&' } },
      { tool: 'Write', input: { file_path: file, content: 'one\n' } },
      {
        tool: 'AskUserQuestion',
        input: { questions: [{ question: 'Which?', header: 'Colour', options, multiSelect: false }] },
      },
      (result) => ({ text: result.includes('"Blue"') ? 'Blue it is.' : result }),
    );
    await send('WORK');
    expect(await answer({ allow: true })).toMatchObject({
      summary: 'Claude Code wants to run a command',
      detail: 'touch made; echo out; exit 3',
    });
    await answer({ allow: false, answer: 'Not that one.' });
    expect((await answer({ allow: true, always: true })).always).toBe(
      'allow Bash(touch again *) in this project from now on',
    );
  });

  test('an edit asks with its diff', async () => {
    const { entries, asked, answer } = scene();

    expect(await asked()).toMatchObject({
      summary: 'Claude Code wants to edit a.txt',
      detail: unified,
      always: 'switch this pane to Accept edits',
    });
    expect((await entries()).at(-1)!.tool).toMatchObject({
      status: 'running',
      diffs: [{ path: 'a.txt', unified }],
    });
    await answer({ allow: true, always: true });
  });

  test('a question comes with its options', async () => {
    const { answer } = scene();
    expect((await answer({ allow: true, answer: 'Blue' })).questions).toEqual([
      { text: 'Which?', options, multiple: false },
    ]);
  });

  test('the turn shows each tool with its result', async () => {
    const { ended } = scene();
    const turn = await ended();
    expect(lines(turn)).toEqual([
      'thinking: Hm.',
      'assistant: Let me look.',
      'done: Plan',
      'failed: touch made; echo out; exit 3',
      'denied: touch denied',
      'done: touch again',
      'done: touch again',
      'done: Read dot.png',
      'done: Read a.txt',
      'done: Edit a.txt',
      'done: Write a.txt',
      'done: Which?',
      'assistant: Blue it is.',
    ]);
    expect(turn.flatMap(({ tool }) => tool ?? [])).toMatchObject([
      {
        plan: [
          { text: 'Count', status: 'in_progress' },
          { text: 'Check', status: 'pending' },
        ],
      },
      { kind: 'command', output: 'out', exit_code: 3 },
      { output: 'Not that one.' },
      { output: '', exit_code: 0 },
      { exit_code: 0 },
      { kind: 'read', output: expect.stringMatching(/^\[image\]/) },
      { output: expect.stringContaining('three') },
      { diffs: [{ unified }] },
      { diffs: [{ unified: '@@ -1,3 +1,1 @@\n one\n-$&\n-three' }] },
      { output: 'Which?\nBlue' },
    ]);
  });

  test('a denial reaches the model, and each Always takes effect', async () => {
    const { model, cwd, state } = scene();
    expect(existsSync(join(cwd, 'denied'))).toBe(false);
    expect(JSON.stringify(model.requests.at(-1)!.messages)).toContain('They said: Not that one.');
    expect(readFileSync(join(cwd, '.claude/settings.local.json'), 'utf8')).toContain('Bash(touch again *)');
    expect((await state()).mode).toBe('acceptEdits');
  });

  test("the pane's token is not on the command line", async () => {
    const { tandem, id } = scene();
    const argv = readFileSync(
      `/proc/${tandem.services.conversations.of(tandem.services.panes.all.find((pane) => pane.id === id)!).pid}/cmdline`,
      'utf8',
    );
    expect(argv).toContain('--mcp-config');
    expect(argv).not.toContain(tandem.services.credentials.tokenOf(id));
  });

  test('in dontAsk mode, a command is denied without a question', async () => {
    const { model, setMode, say } = scene();
    await setMode('dontAsk');
    model.on('FORBIDDEN', bash('touch forbidden'), { text: 'No.' });
    expect(lines(await say('FORBIDDEN'))).toEqual(['denied: touch forbidden', 'assistant: No.']);
  });

  test('a plan is proposed, and allowing it leaves plan mode', async () => {
    const { model, state, ended, send, setMode, answer } = scene();
    await setMode('plan');
    model.on(
      'PROPOSE',
      // Its refusal names the file that the plan belongs in.
      { tool: 'ExitPlanMode', input: { plan: 'Draft' } },
      (result) => ({
        tool: 'Write',
        input: { file_path: /at (\S+\.md)/.exec(result)?.[1], content: '# Steps' },
      }),
      { tool: 'ExitPlanMode', input: {} },
      { text: 'Starting.' },
    );
    await send('PROPOSE');
    expect(await answer({ allow: true })).toMatchObject({
      summary: 'Claude Code wants to start on its plan',
      detail: '# Steps',
    });
    expect(lines(await ended()).slice(-3)).toEqual([
      'assistant: # Steps',
      'done: Start on the plan',
      'assistant: Starting.',
    ]);
    expect((await state()).mode).not.toBe('plan');
  });
});

describe('subagents and background jobs', () => {
  const scene = story(async (later) => {
    const claude = await openClaude({}, later);
    const { model, entries } = claude;
    const [early, parent, late] = [new Pause(), new Pause(), new Pause()];

    const shown = (line: string) => until(entries, (all) => lines(all).includes(line));
    model
      .on('EARLY', { pause: early }, bash('touch inner'), { text: 'First report.' })
      .on('LATE', { pause: late }, { text: 'Second report.' })
      .on('SPLIT', agent('EARLY'), agent('LATE'), { pause: parent }, { text: 'Handed out.' })
      .on('ASK', bash('touch never'))
      .on('STALL', { text: 'So far' }, { pause: new Pause() })
      .on('JOB', bash('until [ -e go ]; do sleep 0.05; done', { run_in_background: true }), {
        text: 'Started.',
      });

    return { ...claude, early, parent, late, shown };
  });

  test("a subagent asks in its own name, and outlives its parent's turn", async () => {
    const { ended, send, status, answer, early, parent, shown } = scene();
    await send('SPLIT');
    await until(() => parent.reached, Boolean);
    early.release();
    expect(await answer({ allow: true })).toMatchObject({
      summary: 'Subagent “Do early” wants to run a command',
      subagent: 'Do early',
    });
    await shown('done: Do early');
    expect(await status()).toBe('working');
    parent.release();
    await shown('assistant: Nothing is scripted for that.');
    expect(lines(await ended())).toEqual([
      'done: Do early',
      'running: Do late',
      'assistant: Handed out.',
      'assistant: Nothing is scripted for that.',
    ]);
    expect(await status()).toBe('working');
  });

  test('a subagent outlives an interrupt, and the pane is done only when it is', async () => {
    const { post, entries, approvals, asked, ended, send, status, late } = scene();
    await send('ASK');
    await asked();
    await post('interrupt');
    expect(lines(await ended())).toEqual(['interrupted: touch never', 'notice: Interrupted.']);
    expect(await approvals()).toEqual([]);
    late.release();
    await until(status, (now) => now === 'done');
    expect((await entries()).at(-1)!.kind).toBe('assistant');
    expect(
      (await entries()).filter(({ tool }) => tool?.kind === 'delegate').map(({ tool }) => tool!.output),
    ).toEqual(['First report.', 'Second report.']);
  });

  test('a background job does not keep the pane working, and its end is reported', async () => {
    const { cwd, entries, ended, send, status, answer } = scene();
    await send('JOB');
    await answer({ allow: true });
    await ended();
    expect(await status()).toBe('done');
    writeFileSync(join(cwd, 'go'), '');
    await until(
      entries,
      (all) => all.at(-2)!.text.includes('exit code 0') && all.at(-1)!.kind === 'assistant',
    );
    await ended();
  });

  test('a reply is interrupted, even before it has begun', async () => {
    const { post, ended, send, status, shown } = scene();
    await send('STALL');
    await shown('assistant: So far');
    await post('interrupt');
    expect(lines(await ended())).toEqual(['assistant: So far', 'notice: Interrupted.']);
    expect(await status()).toBe('idle');
    await send('STALL');
    await post('interrupt');
    expect(lines(await ended()).at(-1)).toBe('notice: Interrupted.');
  });

  test('an interrupt ends a subagent that the turn waits for', async () => {
    const { model, post, ended, send, status } = scene();
    const held = new Pause();
    model
      .on('HELD', { pause: held })
      .on('AWAIT', { tool: 'Agent', input: { ...agent('HELD').input, run_in_background: false } });
    await send('AWAIT');
    await until(() => held.reached, Boolean);
    await post('interrupt');
    expect(lines(await ended())).toEqual(['interrupted: Do held', 'notice: Interrupted.']);
    await until(status, (now) => now !== 'working');
  });

  test("a local command's answer is shown as code", async () => {
    const { say } = scene();
    expect(lines(await say('/usage'))).toEqual([expect.stringMatching(/^assistant: ```\n/)]);
  });
});

describe('failures, resuming and cost', () => {
  const scene = story(async (later) => {
    const claude = await openClaude({ env: { CLAUDE_CODE_MAX_RETRIES: '1' } }, later);
    const { model, setMode, say, state } = claude;
    model.on('HELLO', { text: 'Hi.' }).on('BUSY', { fail: 529 }).on('LOCKED', { fail: 401 });
    const remembered = () => JSON.stringify(model.requests.at(-1)!.messages).includes('walrus');
    await setMode('acceptEdits');
    await say('HELLO walrus');
    return { ...claude, remembered, usage: (await state()).usage! };
  });

  test("a turn's tokens and cost are counted", () => {
    const { usage } = scene();

    expect(usage).toMatchObject({ input_tokens: 10, output_tokens: 10 });
    expect(usage.cost_usd).toBeGreaterThan(0);
  });

  test('an overloaded server is tried again, and then explained', async () => {
    const { status, say } = scene();
    expect(await say('BUSY')).toMatchObject([
      { text: "The model's server answered 529 (overloaded). Trying again in 1 s (1 of 1)." },
      {
        text: expect.stringContaining('could not finish: API Error: 529'),
        problem: { kind: 'error', retry: true },
      },
    ]);
    expect(await status()).toBe('failed');
  });

  test('a refused key offers the login command', async () => {
    const { say } = scene();
    expect((await say('LOCKED')).at(-1)!.problem).toMatchObject({
      kind: 'login',
      command: 'claude auth login',
    });
  });

  test('a conversation resumes in its mode, with its cost counted once', async () => {
    const { state, say, remembered, usage } = scene();
    // The refused key ended its process, so this resumes.
    expect(lines(await say('HELLO'))).toEqual(['assistant: Hi.']);
    expect(remembered()).toBe(true);
    expect(await state()).toMatchObject({
      mode: 'acceptEdits',
      usage: { input_tokens: 20, cost_usd: expect.closeTo(usage.cost_usd! * 2, 8) },
    });
  });

  test('/compact says when it starts and ends', async () => {
    const { say } = scene();
    expect(lines(await say('/compact'))).toEqual([
      'notice: Summarising the conversation to make room…',
      'notice: Compacted. The agent has a summary of what came before.',
    ]);
  });

  test('/clear forgets the conversation, and keeps the count', async () => {
    const { state, say, remembered } = scene();
    await say('HELLO walrus');
    const before = (await state()).usage!.input_tokens!;
    expect(lines(await say('/clear'))).toEqual([
      'notice: Cleared. The agent does not know what came before.',
    ]);
    await say('HELLO');
    expect(remembered()).toBe(false);
    expect((await state()).usage!.input_tokens).toBe(before + 10);
  });

  test('/model changes the model', async () => {
    const { state, say } = scene();
    await say('/model haiku');
    await until(state, (now) => now.model?.includes('haiku'));
  });

  test('a conversation that cannot be resumed starts afresh on request', async () => {
    const { tandem, post, ended, say } = scene();
    await tandem.stop();
    rmSync(join(tandem.home, '.claude/projects'), { recursive: true });
    await tandem.start();
    expect(await say('HELLO')).toMatchObject([{ problem: { kind: 'resume', retry: true } }]);
    await post('retry', { fresh: true });
    expect(lines(await ended()).at(-1)).toBe('assistant: Hi.');
  });
});

test('a very wide image and one that is too large as base64 are shrunk to fit, and no file or refusal breaks later turns', async () => {
  const { model, tandem, cwd, post, ended, say } = await openClaude();
  mkdirSync(join(cwd, '.claude/commands'));
  writeFileSync(join(cwd, '.claude/commands/judge.md'), 'JUDGE ($ARGUMENTS)');
  model.on('LOOK', { text: 'Seen.' }).on('LATER', { text: 'Still here.' });
  const originals = [
    grainy(3000, 300).pngSync(),
    grainy(1160, 1160, { grain: 255 }).pngSync(),
    Buffer.from(PIXEL, 'base64').subarray(0, 40),
  ];
  expect(originals[1]!.toString('base64').length).toBeGreaterThan(5e6);
  const attachments = await Promise.all(
    originals.map((bytes) => tandem.services.attachments.add('a.png', Readable.from([bytes]))),
  );
  await post('messages', { text: 'LOOK', attachments });
  await ended();
  expect(lines(await say('LATER'))).toEqual(['assistant: Still here.']);
  const blocks = model.requestsWith('LATER')[0]!.body.messages[0].content;
  const sent = blocks.flatMap(({ source }: any) => (source ? [source.data] : []));
  expect(sent.map((data: string) => [look(Buffer.from(data, 'base64')).width, data.length <= 5e6])).toEqual([
    [2000, true],
    [1160, true],
  ]);
  expect(JSON.stringify(blocks.filter(({ text }: any) => text))).toContain('1 and 2 are shown inline');

  const sendWith = (text: string, file: object) =>
    post('messages', { text, attachments: [file] }).then(ended);
  const pixel = await tandem.services.attachments.add('b.png', Readable.from([Buffer.from(PIXEL, 'base64')]));
  await say('/clear');
  model.objection = (body) => body.includes('"type":"image"') && 'No pictures here.';
  expect(lines(await sendWith('LOOK', pixel)).slice(-2)).toEqual([
    expect.stringMatching(/only their paths.*No pictures here/),
    'assistant: Seen.',
  ]);
  expect(JSON.stringify(model.requestsWith('LOOK').at(-1)!.messages)).toMatch(
    /None is shown.*b\.png \[.*refused/,
  );

  model.objection = () => false;
  expect(lines(await sendWith('/model', pixel))).toEqual([expect.not.stringContaining('attached_files')]);
  await sendWith('/judge this', { ...pixel, name: 'c.png' });
  expect(JSON.stringify(model.requestsWith('JUDGE (this)')[0]!.body.messages)).toMatch(
    /"type":"image".*1\. b\.png — .*"type":"image".*1\. c\.png — /,
  );
  model.objection = (body) => body.includes('"type":"image"') && 'No pictures here.';
  expect((await say('LATER')).at(-1)!.problem).toMatchObject({ kind: 'resume', retry: true });
});

test("a subscription's rate limits are reported", async () => {
  const { model, tandem, say, state } = await openClaude();
  const profile = 'unset ANTHROPIC_API_KEY; export CLAUDE_CODE_OAUTH_TOKEN=a-dummy-token\n';
  writeFileSync(join(tandem.home, '.bash_profile'), profile, { flag: 'a' });
  await tandem.restart();
  const reset = Math.round(Date.now() / 1000) + 3600;
  const limits = {
    status: 'allowed',
    reset,
    'representative-claim': 'five_hour',
    '5h-utilization': 0.42,
    '5h-reset': reset,
  };
  for (const [name, value] of Object.entries(limits))
    model.headers[`anthropic-ratelimit-unified-${name}`] = String(value);
  await say('Hello');
  expect((await state()).rate_limits).toEqual([
    { name: '5 hours', used_percent: 42, resets_ms: reset * 1000 },
  ]);
});
