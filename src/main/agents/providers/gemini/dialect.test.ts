// The real Gemini CLI, against a scripted model, through a real instance.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Entry } from '@shared/transcript';
import { Talk } from '@test/support/agents/talk';
import { screenshot } from '@test/support/attachments/images';
import { prepareAgentHome } from '@test/support/models/home';
import { Pause } from '@test/support/models/script';
import { ModelServer } from '@test/support/models/server';
import { story } from '@test/support/story';
import type { Later } from '@test/support/system/scratch';
import { TestTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { cardOf } from '../acp/cards';
import { offerOf } from '../acp/permission';
import { adapter } from './adapter';
import { dialect } from './dialect';

/** `profile` ends the user's .bash_profile. */
async function start(profile = '', later: Later = onTestFinished) {
  const model = await ModelServer.start();
  later(() => model.close());
  const tandem = new TestTandem({ later });
  const project = join(tandem.home, 'project');
  mkdirSync(project);
  prepareAgentHome(tandem.home, model.url);
  writeFileSync(join(tandem.home, '.bash_profile'), profile, { flag: 'a' });
  await tandem.start();
  const talk = new Talk(tandem, await tandem.openPane({ view: 'agent', provider: 'gemini', cwd: project }));
  return { model, tandem, project, talk };
}

const shell = (command: string) => ({ tool: 'run_shell_command', input: { command } });

describe('a conversation with Gemini CLI', () => {
  const scene = story((later) => start('', later));

  test('it streams, and describes itself', async () => {
    const { model, talk } = scene();

    const pause = new Pause();
    model.on('greet', { think: 'Pondering.' }, { text: 'Hel' }, { pause }, { text: 'lo.' });
    await talk.send('greet');
    await talk.entry(({ text }) => text === 'Hel');
    pause.release();
    expect(await talk.ends('done')).toMatchObject([
      { kind: 'thinking', text: 'Pondering.\n\n' },
      { kind: 'assistant', text: 'Hello.' },
    ]);
    expect(await talk.state()).toMatchObject({
      mode: 'default',
      model: expect.stringContaining('flash'),
      usage: { input_tokens: 10, output_tokens: 10 },
      commands: expect.arrayContaining([expect.objectContaining({ name: 'help' })]),
    });
  });

  test('commands and edits ask first, and Always for an edit switches the mode', async () => {
    const { model, project, talk } = scene();
    const file = join(project, 'note.txt');
    writeFileSync(file, 'one\n');
    model.on(
      'labour',
      shell('touch made && echo made it'),
      shell('rm note.txt'),
      { tool: 'write_file', input: { file_path: file, content: 'two\n' } },
      { text: '[MODE_UPDATE] yolo' },
    );
    await talk.send('labour');
    expect(await talk.answer({ allow: true })).toMatchObject({
      summary: 'Run a command',
      detail: expect.stringMatching(/^touch made && echo made it\n\n.*project/),
    });
    await talk.answer({ allow: false });
    const diffs = [{ path: 'note.txt', unified: '@@ -1,1 +1,1 @@\n-one\n+two' }];
    expect((await talk.entry(({ tool }) => tool?.kind === 'edit')).tool).toMatchObject({
      status: 'running',
      diffs,
    });
    expect((await talk.answer({ allow: true, always: true })).detail).toContain('-one\n+two');
    expect(await talk.ends('done')).toMatchObject([
      {
        tool: {
          kind: 'command',
          command: 'touch made && echo made it',
          output: 'made it',
          status: 'unknown',
        },
      },
      { tool: { command: 'rm note.txt', status: 'denied' } },
      { tool: { status: 'done', diffs } },
      { kind: 'assistant', text: '[MODE_UPDATE] yolo' },
    ]);
    expect(readFileSync(file, 'utf8')).toBe('two\n');
    // Always, for an edit, is a switch of mode. What the model wrote is not.
    expect((await talk.state()).mode).toBe('autoEdit');
  });

  test('an interrupt withdraws a request for permission', async () => {
    const { model, project, talk } = scene();
    model.on('hesitate', shell('mkdir never'));
    await talk.send('hesitate');
    await talk.approval();
    await talk.post('interrupt');
    expect(await talk.ends('idle')).toMatchObject([
      { tool: { status: 'interrupted' } },
      { text: 'Interrupted.' },
    ]);
    expect(existsSync(join(project, 'never'))).toBe(false);
  });

  test('a turn that a restart cut short goes on, with its message sent once', async () => {
    const { model, tandem, talk } = scene();
    await talk.setMode('yolo');
    const stall = new Pause();
    model.on('stall', { pause: stall }, { text: 'Through.' });
    await talk.send('stall');
    await until(() => stall.reached, Boolean);
    await tandem.restart();
    stall.release();
    await talk.post('retry');
    expect((await talk.ends('done'))[1]!.text).toMatch(/^Asked to go on/);
    expect(
      model
        .requestsWith('stall')
        .at(-1)!
        .messages.filter(({ text }) => text === 'stall'),
    ).toHaveLength(1);
  });

  test('a resumed conversation has its past once, and a running command is interrupted', async () => {
    const { model, project, talk } = scene();
    const before = await talk.entries();
    model.on('linger', shell('touch started; sleep 600'));
    await talk.send('linger');
    await until(() => existsSync(join(project, 'started')), Boolean);
    await talk.post('interrupt');
    expect(await talk.ends('idle')).toMatchObject([
      { tool: { status: 'interrupted' } },
      { text: 'Interrupted.' },
    ]);
    expect(await talk.entries()).toHaveLength(before.length + 3);
    expect(model.requestsWith('linger')[0]!.messages).toContainEqual({ role: 'assistant', text: 'Hello.' });
  });

  test("a model's failure is explained, and a retry sends the message once", async () => {
    const { model, talk } = scene();
    model.on('break', { fail: 400, message: 'The model is unwell.' });
    await talk.send('break');
    expect(await talk.ends('failed')).toMatchObject([
      { text: 'Gemini CLI could not answer: The model is unwell.', problem: { kind: 'error', retry: true } },
    ]);
    await talk.post('retry');
    await talk.ends('failed');
    expect(model.requests.at(-1)!.messages.filter(({ text }) => text === 'break')).toHaveLength(1);
  });

  test('images that the model refuses are sent again as paths', async () => {
    const { model, tandem, talk } = scene();
    model.objection = (body) => body.includes('inlineData') && 'No pictures here.';
    const image = await tandem.services.attachments.add('a.png', Readable.from([screenshot(64, 40)]));
    await talk.post('messages', { text: 'greet', attachments: [image] });
    expect(await talk.ends('done')).toMatchObject([
      { text: expect.stringMatching(/only their paths.*No pictures here/) },
      { kind: 'thinking' },
      { text: 'Hello.' },
    ]);
  });

  test('a refused key offers the login command', async () => {
    const { model, talk } = scene();
    model.on('expire', { fail: 400, message: 'API key not valid. Please pass a valid API key.' });
    await talk.send('expire');
    expect(await talk.ends('failed')).toMatchObject([
      { problem: { kind: 'login', command: 'gemini', detail: expect.stringMatching(/^API key not valid/) } },
    ]);
  });

  test('a conversation whose record has gone says that it cannot resume', async () => {
    const { tandem, talk } = scene();
    rmSync(join(tandem.home, '.gemini/tmp'), { recursive: true });
    await talk.post('retry');
    expect((await talk.ends('failed')).at(-1)).toMatchObject({ problem: { kind: 'resume' } });
  });
});

test('Gemini CLI is not given a folder that it would split in two', () => {
  expect(adapter.launch({ attachments: '/a, b' } as any).args).toEqual(['--acp']);
});

test('Gemini CLI says that it is logged out, and once it is not, that it does not trust the folder', async () => {
  const { model, tandem, talk } = await start('unset GEMINI_API_KEY GEMINI_CLI_TRUST_WORKSPACE\n');
  model.on('greet', { text: 'Hello.' });
  await talk.send('greet');
  expect(await talk.ends('failed')).toMatchObject([
    { text: 'Gemini CLI is not logged in.', problem: { kind: 'login', command: 'gemini', retry: true } },
  ]);
  writeFileSync(join(tandem.home, '.bash_profile'), 'export GEMINI_API_KEY=dummy\n', { flag: 'a' });
  await tandem.restart();
  await talk.post('retry');
  expect((await talk.ends('done')).slice(-2)).toMatchObject([
    { text: expect.stringContaining('does not trust this folder') },
    { text: 'Hello.' },
  ]);
  await expect(talk.setMode('yolo')).rejects.toThrow(/409.*untrusted folder/);
  expect((await talk.state()).mode).toBe('default');
});

test('Gemini CLI logs in through the protocol, and the message that failed is then answered', async () => {
  const { model, tandem, talk } = await start();
  const settings = join(tandem.home, '.gemini/settings.json');
  writeFileSync(settings, readFileSync(settings, 'utf8').replace('gemini-api-key', 'a-retired-login'));
  model.on('greet', { text: 'Hello.' });
  await talk.send('greet');
  const [{ problem }] = (await talk.ends('failed')) as [Entry];
  expect(problem!.logins!.map(({ id }) => id)).toEqual(['oauth-personal', 'gemini-api-key', 'vertex-ai']);
  await talk.post('login', { method: 'gemini-api-key' });
  expect((await talk.ends('done')).at(-1)).toMatchObject({ text: 'Hello.' });
});

test("Gemini CLI's calls of Tandem's tools are told from other servers'", () => {
  const call = { toolCallId: 'a', kind: 'other', title: 'make' };
  const of = (server_name: string) => ({
    ...call,
    _meta: { 'gemini-cli': { mcp: { server_name, tool_name: 'run' } } },
  });
  expect(cardOf(of('tandem'), dialect)).toMatchObject({ command: 'make', shared: true });
  expect(cardOf({ ...of('tandem'), note: '[pane: 2]' }, dialect)).toMatchObject({
    shared: undefined,
    input: '[pane: 2]',
  });
  expect(cardOf(of('other'), dialect)).toMatchObject({ kind: 'other', title: 'make' });
  const unasked = { ...call, status: 'completed', output: 'state: done, exit_code: 2, cwd: /x\n\nno' };
  expect(cardOf(unasked, dialect)).toMatchObject({ command: 'make', output: 'no', status: 'failed' });
  expect(cardOf({ ...unasked, output: 'state: needs_secret, cwd: /x' }, dialect).status).toBe('unfinished');
  const huge = offerOf(call, { title: '', command: 'x'.repeat(100_000) }, [], dialect).request.detail;
  expect(huge).toMatch(/^\[The last 34464 characters are not shown/);

  const ways = ['proceed_always_server', 'proceed_always_tool'].map((name) => ({
    optionId: name,
    name,
    kind: 'allow_always',
  }));
  const always = (server: string) => offerOf(of(server), { title: '' }, ways, dialect).request.always;
  expect([always('tandem'), always('other')]).toEqual(['proceed_always_server', 'proceed_always_tool']);
});
