import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { operationNames, operations, routeOf } from '@shared/api';
import type { Declaration } from '@shared/api/declare';
import { isAlive } from '@test/support/children';
import { answerNext, approvalsOf, BOX_PROMPT, withBox } from '@test/support/machines/on-box';
import { BOX } from '@test/support/machines/sshd';
import { until } from '@test/support/wait';

const [ALLOW, ALWAYS, DENY] = [{ allow: true }, { allow: true, always: true }, { allow: false }];
const ON_BOX = { connection: BOX };

type Box = Awaited<ReturnType<typeof withBox>>;

/** Makes a call as the agent, answers the approval that it raises, and gives both. */
async function asking({ tandem, agent }: Box, path: string, body: object, answer: object) {
  const [result, approval] = await Promise.all([agent.send('POST', path, body), answerNext(tandem, answer)]);
  return { ...result, approval };
}

test('the checks come in their order, and nobody is asked about what could not happen', async () => {
  const { tandem, agent, sshd } = await withBox();
  const other = await tandem.openPane({ view: 'agent' });
  const create = async (body: object) => {
    const { status, body: answer } = await agent.send('POST', 'ptyshell/create', body);
    return `${status} ${answer.error}`;
  };
  await agent.post('ptyshell/create', {});
  expect(await create(ON_BOX)).toMatch(/^409 .* is on local/);
  expect(await create({ ...ON_BOX, agent_block_id: other })).toMatch(/^403/);
  rmSync(tandem.services.connections.askpass.helper);
  expect(await create({ ...ON_BOX, agent_block_id: other })).toMatch(/^400 .*askpass/);
  expect(await create({ connection: '-oProxyCommand=x', agent_block_id: other })).toMatch(
    /^400 .*start with "-"/,
  );
  expect((await agent.send('POST', 'shell/create', { ...ON_BOX, cmd: 'true' })).body.error).toContain(
    'askpass',
  );
  expect(tandem.reports).toEqual([]);
  expect(sshd.connections()).toBe(0);
});

test('Allow covers one shell; while it is asked, another connection is a 409 and the same one waits', async () => {
  const box = await withBox();
  const { tandem, agent, pane, sshd } = box;
  const first = agent.post('ptyshell/create', ON_BOX);
  await expect.poll(() => approvalsOf(tandem)).toHaveLength(1);
  const [same, any] = [agent.post('ptyshell/create', ON_BOX), agent.post('ptyshell/create', {})];
  for (const connection of ['behind', 'local'])
    expect((await agent.send('POST', 'ptyshell/create', { connection })).status).toBe(409);
  expect(sshd.connections()).toBe(0);
  expect(await answerNext(tandem, ALLOW)).toMatchObject({
    kind: 'connection',
    block_id: pane,
    summary: 'Let “Fixer” act as you on box?',
    always: 'This pane on box',
  });
  const { shell_id } = await first;
  expect([(await same).shell_id, (await any).shell_id]).toEqual([shell_id, shell_id]);
  expect(await agent.post('ptyshell/run', { command: 'echo ${SSH_TTY:+far}; (exit 7)' })).toMatchObject({
    state: 'done',
    output: 'far',
    exit_code: 7,
  });
  expect(await tandem.owner.get('conn/consents')).toEqual({
    consents: [{ block_id: pane, ...ON_BOX, always: false }],
  });
  expect(tandem.reports).toHaveLength(1);

  expect(await agent.post('ptyshell/run', { command: 'exit' })).toMatchObject({ state: 'exited' });
  expect((await asking(box, 'ptyshell/create', ON_BOX, DENY)).status).toBe(403);
});

test('Deny and silence give 403, and start no shell anywhere', async () => {
  const box = await withBox();
  const { tandem, agent, pane, sshd } = box;
  expect(await asking(box, 'ptyshell/create', ON_BOX, DENY)).toMatchObject({
    status: 403,
    body: { error: 'The person has not allowed this agent to use box.' },
  });
  expect(tandem.services.consent.patienceMs).toBe(120_000);
  tandem.services.consent.patienceMs = 20;
  expect(await agent.send('POST', 'ptyshell/create', ON_BOX)).toMatchObject({
    status: 403,
    body: { error: expect.stringContaining('did not answer') },
  });
  expect(await approvalsOf(tandem)).toEqual([]);
  expect([tandem.services.panes.get(pane).sharedShell, sshd.connections()]).toEqual([undefined, 0]);
});

test('Always is for one pane and one host, outlasts a restart, and goes with the pane', async () => {
  const box = await withBox();
  const { tandem, pane } = box;
  const usable = async () =>
    (await tandem.agent(pane).get('conn/list')).map(
      (one: any) => `${one.connection} ${one.kind} ${one.status} ${one.agent_can_use}`,
    );
  expect(await usable()).toEqual([
    'local local connected true',
    'box ssh disconnected false',
    'behind ssh disconnected false',
  ]);
  await asking(box, 'ptyshell/create', ON_BOX, ALWAYS);
  await tandem.restart();
  const again = { ...box, agent: tandem.agent(pane) };
  await again.agent.post('ptyshell/create', ON_BOX);
  expect(await usable()).toContain('box ssh connected true');
  expect((await asking(again, 'shell/create', { connection: 'behind', cmd: 'true' }, DENY)).status).toBe(403);
  const other = { ...box, agent: tandem.agent(await tandem.openPane({ view: 'agent' })) };
  expect((await asking(other, 'ptyshell/create', ON_BOX, DENY)).status).toBe(403);
  await tandem.owner.delete(`panes/${pane}`);
  expect(tandem.rows('SELECT * FROM consents')).toEqual([]);
});

test('revoking stops a call under way, and the next of every kind', async () => {
  const box = await withBox();
  const { tandem, agent, pane } = box;
  await tandem.owner.patch(`panes/${pane}`, { teammate: true });
  const { shell_id } = (await asking(box, 'ptyshell/create', ON_BOX, ALWAYS)).body;
  const job = (await agent.post('shell/create', { ...ON_BOX, cmd: 'sleep 999' })).shell_id;
  const opened = (await agent.post('panes', { view: 'term', ...ON_BOX })).block_id;
  const running = agent.send('POST', 'ptyshell/run', { command: 'echo be""gun; sleep 999' });
  await tandem.shows(shell_id, 'begun');
  await tandem.owner.post('conn/revoke', { block_id: pane, ...ON_BOX });
  expect((await running).status).toBe(403);

  const names = operationNames.filter((name) => {
    const { also = [] }: Declaration = operations[name];
    const forAgents = also.some((who) => ['agent', 'teammate', 'opener'].includes(who));
    return forAgents && /^(ptyshell|jobs|shells)\.(?!create)/.test(name);
  });
  expect(names.length).toBeGreaterThan(18);
  for (const name of names) {
    const { method, path } = routeOf(name);
    const fields = {
      shell_id: name.startsWith('jobs') ? job : shell_id,
      text: 'x',
      command: 'true',
      until: 'exit',
      rows: 9,
      cols: 9,
    };
    const target = path.replace(':id', opened).replace(/:\w+/, '1');
    const { status, body } = await agent.send(method, target, method === 'GET' ? undefined : fields);
    expect([status, body.error], name).toEqual([403, 'The person has not allowed this agent to use box.']);
  }
  expect(await approvalsOf(tandem)).toEqual([]);
  expect((await asking(box, 'ptyshell/create', {}, ALLOW)).body.shell_id).toBe(shell_id);
});

test('a drawer that the person opened on a host needs the same consent, as does a pane that is there', async () => {
  const box = await withBox();
  const { tandem, pane } = box;
  const { shell_id } = await tandem.owner.post(`panes/${pane}/drawer`, ON_BOX);
  await tandem.shows(shell_id, BOX_PROMPT);
  expect(tandem.reports).toEqual([]);
  expect((await asking(box, 'ptyshell/read', { shell_id }, DENY)).status).toBe(403);
  expect((await asking(box, 'ptyshell/run', { command: 'echo yes' }, ALLOW)).body.output).toBe('yes');

  const there = { ...box, agent: tandem.agent(await tandem.openPane({ view: 'agent', ...ON_BOX })) };
  expect((await asking(there, 'ptyshell/create', {}, ALLOW)).body.connection).toBe(BOX);

  const hidden = await tandem.openPane(ON_BOX);
  await tandem.shows(hidden, BOX_PROMPT);
  const withDrawer = await tandem.openPane();
  await tandem.shows((await tandem.owner.post(`panes/${withDrawer}/drawer`, ON_BOX)).shell_id, BOX_PROMPT);
  await tandem.owner.patch(`panes/${pane}`, { teammate: true });
  await tandem.restart();
  for (const block_id of [hidden, withDrawer]) {
    expect(tandem.services.restoring.waits(block_id)).toBe(true);
    const search = { query: 'box$', block_id };
    expect((await tandem.owner.post('search', search)).hits).toHaveLength(1);
    expect((await tandem.agent(pane).post('search', search)).hits).toEqual([]);
  }
});

test('a job on a host is asked about by its command, takes input, and is paused and stopped there', async () => {
  const box = await withBox();
  const { tandem, agent, pane, sshd } = box;
  const cmd = 'read -r line; echo "$line $ODD $PWD"; echo $$ >pid; exec sleep 999';
  const request = { ...ON_BOX, cmd, cwd: '~', env: { ODD: `it's $x` }, capture_stdin: true };
  const { body, approval } = await asking(box, 'shell/create', request, ALLOW);
  expect(approval.detail).toContain(cmd);
  await agent.post('shell/input', { ...body, text: 'hello' });
  expect(await agent.post('shell/wait', { ...body, until: 'pattern', pattern: 'hello.*\\n' })).toMatchObject({
    output: `hello it's $x ${sshd.home}`,
  });
  const file = join(sshd.home, 'pid');
  const pid = await until(() => (existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0), Boolean);
  await tandem.owner.post(`/api/sessions/${pane}/background/${body.shell_id}/pause`);
  await expect.poll(() => readFileSync(`/proc/${pid}/status`, 'utf8')).toMatch(/State:\s+T/);
  expect(await agent.post('shell/stop', body)).toEqual({ stopped: true });
  expect(isAlive(pid)).toBe(false);

  const next = (await asking(box, 'shell/create', { ...ON_BOX, cmd: 'cat; exit 4' }, ALLOW)).body;
  expect(await agent.post('shell/wait', { ...next, until: 'exit' })).toMatchObject({ exit_code: 4 });
});
