// Retry and closing, with the real Claude Code and a scripted model.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { Talk } from '@test/support/agents/talk';
import { makePdf } from '@test/support/attachments/documents';
import { screenshot } from '@test/support/attachments/images';
import { isAlive } from '@test/support/children';
import { prepareAgentHome } from '@test/support/models/home';
import { Pause } from '@test/support/models/script';
import { ModelServer } from '@test/support/models/server';
import { TestTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

const bash = (command: string, more = {}) => ({ tool: 'Bash', input: { command, ...more } });
const serve = (name: string) => `sh -c 'echo $$ > ${name}; sleep 600 | cat'`;

async function openClaude() {
  const model = await ModelServer.start();
  onTestFinished(() => model.close());
  const tandem = new TestTandem();
  const cwd = join(tandem.home, 'project');
  mkdirSync(cwd);
  prepareAgentHome(tandem.home, model.url, [cwd]);
  const settings = { permissions: { defaultMode: 'default', allow: ['Bash'] } };
  writeFileSync(join(tandem.home, '.claude/settings.json'), JSON.stringify(settings));
  await tandem.start();
  const talk = new Talk(tandem, await tandem.openPane({ view: 'agent', provider: 'claude', cwd }));
  const read = (name: string) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : '');
  return {
    model,
    tandem,
    talk,
    cwd,
    read,
    pidIn: async (name: string) => Number(await until(() => read(name), Boolean)),
    say: (text: string, status: string) => talk.send(text).then(() => talk.ends(status)),
    retry: (status: string) => talk.post('retry').then(() => talk.ends(status)),
    /** How often the model's latest request had this in it. */
    copiesOf: (text: string) => JSON.stringify(model.requests.at(-1)!.body.messages).split(text).length - 1,
  };
}

test('Retry gives the model a message and its image once, and never repeats work, also after a restart', async () => {
  const { model, tandem, talk, read, retry, copiesOf } = await openClaude();
  const image = await tandem.services.attachments.add('a.png', Readable.from([screenshot(64, 40)]));
  const pause = new Pause();
  model.on('DEPLOY', bash('echo ran >> log'), { pause }, { text: 'Deployed.' });
  model.objection = () => 'Your credit balance is too low to access the Anthropic API.';
  await talk.post('messages', { text: 'DEPLOY', attachments: [image] });
  await talk.ends('failed');
  await retry('failed');
  await tandem.restart();
  model.objection = () => false;
  await talk.post('retry');
  await until(() => pause.reached, Boolean);
  expect([copiesOf('DEPLOY'), copiesOf('"type":"image"')]).toEqual([1, 1]);

  await tandem.restart();
  pause.release();
  await retry('done');
  expect([copiesOf('DEPLOY'), copiesOf('"type":"image"'), read('log')]).toEqual([1, 1, 'ran\n']);
});

test('a conversation shows the model at most 100 pages of PDF, across Retry and a restart', async () => {
  const { model, tandem, talk, retry, copiesOf } = await openClaude();
  const pdf = async (pages: number) =>
    tandem.services.attachments.add('a.pdf', Readable.from([await makePdf(pages)]));
  const [long, short] = [await pdf(60), await pdf(40)];
  model.on('READ', { text: 'Read.' });
  model.objection = () => 'Your credit balance is too low to access the Anthropic API.';
  await talk.post('messages', { text: 'READ', attachments: [long, long] });
  await talk.ends('failed');
  model.objection = () => false;
  await retry('done');
  expect(copiesOf('"type":"document"')).toBe(1);

  await tandem.restart();
  await talk.post('messages', { text: 'READ', attachments: [long, short] });
  await talk.ends('done');
  expect([copiesOf('"type":"document"'), copiesOf('2 is shown inline')]).toEqual([2, 1]);
});

test('a refused login fails at once, a turn that nobody prompted can be retried, and jobs and subagents go on', async () => {
  const { model, tandem, talk, cwd, pidIn, say, retry, copiesOf } = await openClaude();
  const child = new Pause();
  const background = { run_in_background: true };
  model.on('CHILD', { pause: child }, { text: 'Reported.' });
  model.on(
    'START',
    bash(serve('server'), background),
    bash(`nohup ${serve('orphan')} > /dev/null 2>&1 &`),
    bash('sleep 500', background),
    bash('until [ -e go ]; do sleep 0.05; done', background),
    { tool: 'Agent', input: { description: 'Help', prompt: 'CHILD' } },
    { text: 'Started.' },
  );
  await say('START', 'working');
  const [server, orphan] = [await pidIn('server'), await pidIn('orphan')];

  model.on('LOCKED', { fail: 401 });
  const refused = await say('LOCKED', 'failed');
  expect(refused).toMatchObject([{ problem: { kind: 'login', retry: true } }]);
  expect(model.requestsWith('LOCKED').length).toBeLessThan(4);
  const jobs = `/api/sessions/${talk.pane}/background`;
  const { key } = (await tandem.owner.get(jobs)).jobs.find(({ command }: any) => command === 'sleep 500');
  await tandem.owner.post(`${jobs}/${key}/stop`);
  await talk.entry(({ text }) => text.startsWith('Stopped'));
  expect((await talk.state()).failure).toBe(refused[0]!.id);
  model.on('LOCKED', { text: 'Let in.' });
  expect((await retry('working')).at(-1)!.text).toBe('Let in.');
  expect([copiesOf('LOCKED'), isAlive(server)]).toEqual([1, true]);
  child.release();
  await talk.entry(({ tool }) => tool?.output === 'Reported.');
  await tandem.owner.post(`panes/${talk.pane}/wait`, { until: ['done'], timeout_ms: 60_000 });

  model.objection = () => 'Not now.';
  writeFileSync(join(cwd, 'go'), '');
  expect((await talk.entry(({ text }) => text.includes('Not now.'))).problem).toMatchObject({ retry: true });
  model.objection = () => false;
  expect((await retry('done')).at(-1)!.kind).toBe('assistant');
  expect(copiesOf('LOCKED')).toBe(1);

  // Each job is one row, and Keep is offered only for the one that Claude Code does not end as it exits.
  const { processes } = await tandem.owner.post('processes');
  expect(processes).toMatchObject([
    { command: serve('server'), detached: false },
    { pid: orphan, detached: true },
  ]);
  onTestFinished(() => void tandem.services.system.signal(orphan, 'SIGKILL'));
  await tandem.owner.delete(`panes/${talk.pane}`, { keep: [orphan] });
  expect([isAlive(server), isAlive(orphan)]).toEqual([false, true]);
});
