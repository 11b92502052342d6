import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readStat } from '@system/processes/linux';
import { Talk } from '@test/support/agents/talk';
import { pairDevice } from '@test/support/client';
import { prepareAgentHome } from '@test/support/models/home';
import { ModelServer } from '@test/support/models/server';
import { startTandem, TestTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { Group } from './group';

async function start() {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ view: 'agent' });
  const agent = tandem.agent(pane);
  const base = `/api/sessions/${pane}/background`;
  const create = async (cmd: string, fields = {}) => {
    const { shell_id } = await agent.post('shell/create', { cmd, ...fields });
    const call = (name: string, body = {}) => agent.post(`shell/${name}`, { shell_id, ...body });
    /** The pid that the job prints. */
    const pid = async () => Number((await call('wait', { until: 'pattern', pattern: '^\\d+$' })).output);
    return { key: shell_id, url: `${base}/${shell_id}`, call, pid };
  };
  return { tandem, owner: tandem.owner, pane, agent, base, create };
}

const stateOf = (pid: number) => /\) (\S)/.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))![1];
const becomes = (pid: number, state: string) =>
  until(
    () => stateOf(pid),
    (seen) => seen === state,
  );

test('an agent starts a job, writes to it, reads it and waits for its end', async () => {
  const { tandem, owner, pane, agent, base, create } = await start();
  const job = await create('echo "$PWD $WORD $TANDEM_PANE"; read line; echo "got $line" >&2; exit 3', {
    env: { WORD: 'é' },
    capture_stdin: true,
    title: 'Echo',
  });
  const first = `${tandem.home} é ${pane}`;
  expect(await job.call('wait', { until: 'pattern', pattern: 'é' })).toMatchObject({
    state: 'matched',
    output: first,
  });
  expect((await job.call('wait', { until: 'quiet', quiet_ms: 20 })).state).toBe('quiet');
  expect((await job.call('wait', { until: 'done', timeout_ms: 0 })).state).toBe('running');
  expect(await job.call('input', { text: 'it' })).toEqual({ written: true });
  expect(await job.call('wait', { until: 'done' })).toMatchObject({ state: 'done', exit_code: 3 });
  expect(await job.call('status')).toEqual({ running: false, exit_code: 3, line_count: 2 });
  expect(await job.call('read', { tail_lines: 1 })).toMatchObject({ content: 'got it', truncated: true });
  expect(await job.call('input', { text: 'late' })).toEqual({ written: false, reason: 'not_running' });
  expect(await job.call('stop')).toEqual({ stopped: false });
  const from = Buffer.byteLength(first) + 1;
  expect(await owner.get(`${job.url}/output?from=${from}`)).toEqual({
    text: 'got it\n',
    from,
    size: from + 7,
  });
  for (const verb of ['stop', 'pause', 'resume'])
    expect((await owner.send('POST', `${job.url}/${verb}`)).status).toBe(409);

  const deaf = await create('sleep 600');
  expect((await deaf.call('input', { text: 'x' })).reason).toBe('stdin_not_captured');
  const closed = await create('exec <&-; echo $$; sleep 600', { capture_stdin: true });
  await closed.pid();
  expect((await closed.call('input', { text: 'x' })).reason).toBe('write_failed');
  const [ended] = (await owner.get(base)).jobs;
  expect(ended).toMatchObject({ key: job.key, title: 'Echo', state: 'exited', has_output: true });
  expect(statSync(ended.output_path).mode & 0o777).toBe(0o600);
  await owner.post(`${base}/clear`);
  expect((await owner.get(base)).jobs.map(({ key }: any) => key)).toEqual([deaf.key, closed.key]);
  expect(existsSync(ended.output_path)).toBe(false);

  for (const bad of [{ cmd: ' ' }, { cwd: '~/missing' }, { connection: '-far' }, { env: { 'A=B': '' } }]) {
    const { status, body } = await agent.send('POST', 'shell/create', { cmd: 'true', ...bad });
    expect([status, body.error]).toEqual([400, expect.stringMatching(`^${Object.keys(bad)[0]}`)]);
  }
});

test('the controls reach the whole group, also after its leader has gone, and jobs end with their pane', async () => {
  const { tandem, owner, pane, base, create } = await start();
  for (const cmd of ['sleep 600 & echo $!; wait', 'sleep 600 >/dev/null 2>&1 & echo $!']) {
    const job = await create(cmd);
    const pid = await job.pid();
    await owner.post(`${job.url}/pause`);
    await becomes(pid, 'T');
    await owner.post(`${job.url}/resume`);
    await becomes(pid, 'S');
    await owner.post(`${job.url}/pause`);
    expect((await owner.get(base)).jobs.at(-1).state).toBe('paused');
    await owner.post(`${job.url}/stop`);
    expect(readStat(pid)).toBeUndefined();
    expect((await owner.get(base)).jobs.at(-1)).toMatchObject({ state: 'exited', stopped: true });
  }

  const last = await create('echo $$; exec sleep 600');
  const pid = await last.pid();
  // A group whose leader is not the process that was known has had its number reused.
  const former = { ...readStat(pid)!, started: 1, command: '', marker: 'former' };
  expect(await new Group(tandem.options.system, pid, 'former', [former]).signal('SIGKILL')).toBe(false);
  expect((await owner.post('processes')).processes).toMatchObject([{ pid }]);
  await owner.post(`${last.url}/pause`);
  await owner.delete(`panes/${pane}`);
  expect(readStat(pid)).toBeUndefined();
  expect(readdirSync(join(tandem.dataFolder, 'jobs'))).toEqual([]);
});

test('a flood keeps a bounded file and its end, and a split character waits for its rest', async () => {
  const { owner, base, create } = await start();
  const job = await create(`seq 1500000; printf '\\303'`);
  expect(await job.call('wait', { until: 'exit' })).toMatchObject({ state: 'exited', truncated: true });
  expect((await job.call('status')).line_count).toBe(1_500_001);
  expect(statSync((await owner.get(base)).jobs[0].output_path).size).toBeLessThanOrEqual(8 * 1024 * 1024);
  const { text, from, size } = await owner.get(`${job.url}/output`);
  expect([text.slice(-8), text.length, size - from]).toEqual(['1500000\n', 399_999, 399_999]);
});

test('output goes on after its file has been deleted', async () => {
  const { owner, base, create } = await start();
  const job = await create('echo $$; read line; echo "$line"', { capture_stdin: true });
  await job.pid();
  rmSync((await owner.get(base)).jobs[0].output_path);
  await job.call('input', { text: 'later' });
  expect(await job.call('wait', { until: 'done' })).toMatchObject({ output: 'later' });
  expect((await owner.get(`${job.url}/output`)).text).toBe('later\n');
});

test("an agent reaches only its own pane's jobs, and a private pane's are 404 to devices", async () => {
  const { tandem, owner, pane, base, create } = await start();
  const job = await create('echo $$; sleep 600', { capture_stdin: true });
  await job.pid();
  const other = tandem.agent(await tandem.openPane({ view: 'agent' }));
  const target = { agent_block_id: pane, shell_id: job.key };
  expect((await other.send('POST', 'shell/create', { ...target, cmd: 'true' })).status).toBe(403);
  expect((await other.send('POST', 'shell/wait', { ...target, until: 'done' })).status).toBe(404);
  expect(await other.post('shell/stop', target)).toEqual({ stopped: false });
  expect((await other.post('shell/input', { ...target, text: 'x' })).written).toBe(false);
  expect((await other.post('shell/read', { shell_id: job.key })).content).toBe('');
  expect((await owner.post('shell/status', { shell_id: job.key })).running).toBe(true);

  const { client: phone } = await pairDevice(owner, 'type');
  expect((await phone.get(base)).jobs[0]).not.toHaveProperty('output_path');
  await owner.patch(`panes/${pane}`, { private: true });
  for (const path of [base, `${job.url}/output`]) expect((await phone.send('GET', path)).status).toBe(404);
  for (const path of [`${base}/clear`, `${job.url}/stop`, `${job.url}/pause`, `${job.url}/resume`])
    expect((await phone.send('POST', path)).status).toBe(404);
});

test("Gemini CLI's background command is found by its marker, and its foreground one is no job", async () => {
  const model = await ModelServer.start();
  onTestFinished(() => model.close());
  const tandem = new TestTandem();
  const cwd = join(tandem.home, 'project');
  mkdirSync(cwd);
  prepareAgentHome(tandem.home, model.url);
  await tandem.start();
  const talk = new Talk(tandem, await tandem.openPane({ view: 'agent', provider: 'gemini', cwd }));
  const base = `/api/sessions/${talk.pane}/background`;
  const command = 'touch made; sleep 600';
  model.on(
    'serve',
    { tool: 'run_shell_command', input: { command: 'touch first' } },
    { tool: 'run_shell_command', input: { command, is_background: true } },
    { text: 'Started.' },
  );
  await talk.send('serve');
  await talk.answer({ allow: true });
  await talk.answer({ allow: true });
  await talk.ends('done');
  const { jobs } = await until(
    () => tandem.owner.get(base),
    (listing) => listing.jobs.length,
  );
  expect(jobs).toMatchObject([{ command, state: 'running', has_output: false }]);
  await tandem.owner.post(`${base}/${jobs[0].key}/pause`);
  await tandem.owner.post(`${base}/${jobs[0].key}/stop`);
  expect((await tandem.owner.post('processes')).processes).toEqual([]);
  expect((await tandem.owner.get(base)).jobs).toMatchObject([{ state: 'exited' }]);
});
