// Every operation, over HTTP, as every kind of caller, against a table of who may.
import * as http from 'node:http';
import * as https from 'node:https';
import { text } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { type OperationName, operationNames, routeOf } from '@shared/api';
import { type Client, pairDevice } from '@test/support/client';
import { startTandem, type TestTandem } from '@test/support/tandem';

/**
 * One line for each operation, in alphabetical order. It is written out, so that a slip in a declaration shows.
 * The owner may call everything, and `owner` says that nobody else may. The others are:
 * `stranger`, with no valid credential; `view` and `type`, devices with that grant; `agent`, on its own pane only;
 * `teammate`, an agent on any pane of its workspace; and `opener`, an agent on a pane that it opened.
 */
const WHO_MAY: Partial<Record<OperationName, string>> = {
  'app.openapi': 'agent view type',
  'app.quit': 'owner',
  'app.stay': 'owner',
  'app.show': 'owner',
  'search.around': 'owner',
  'app.windows': 'owner',
  'attachments.copy': 'owner',
  'machines.add': 'owner',
  'machines.attachment': 'owner',
  'machines.connect': 'owner',
  'machines.forward': 'owner',
  'machines.list': 'owner',
  'machines.remove': 'owner',
  'machines.show': 'owner',
  'machines.upload': 'owner',
  'app.welcome': 'owner',
  'approvals.answer': 'type',
  'approvals.list': 'type',
  'approvals.request': 'agent',
  'attachments.describe': 'view type',
  'attachments.get': 'view type',
  'attachments.path': 'owner',
  'attachments.upload': 'type',
  'channel.open': 'view type',
  'channel.post': 'view type',
  'checks.afterTurns': 'owner',
  'checks.output': 'agent view type',
  'checks.run': 'owner',
  'checks.stop': 'owner',
  'comments.add': 'type',
  'comments.delete': 'type',
  'comments.list': 'view type',
  'comments.send': 'type',
  'comments.update': 'type',
  'connect.apply': 'owner',
  'connect.list': 'owner',
  'connect.preview': 'owner',
  'connections.list': 'agent',
  'consents.list': 'owner',
  'consents.revoke': 'owner',
  'conversation.arrived': 'owner',
  'conversation.files': 'owner',
  'conversation.interrupt': 'opener type',
  'conversation.logIn': 'owner',
  'conversation.retry': 'opener type',
  'conversation.send': 'opener type',
  'conversation.start': 'owner',
  'conversation.state': 'owner',
  'conversation.transcript': 'teammate view type',
  'conversation.update': 'owner',
  'conversation.withdraw': 'type',
  'devices.list': 'owner',
  'devices.revoke': 'owner',
  'devices.update': 'owner',
  'editor.locate': 'owner',
  'editor.open': 'owner',
  'extensions.client': 'owner',
  'extensions.fail': 'owner',
  'extensions.install': 'owner',
  'extensions.list': 'owner',
  'extensions.remove': 'owner',
  'extensions.request': 'owner',
  'extensions.switch': 'owner',
  'files.list': 'owner',
  'files.preview': 'owner',
  'git.changes': 'owner',
  'git.diff': 'owner',
  'history.clear': 'owner',
  'history.search': 'owner',
  'jobs.clear': 'type',
  'jobs.create': 'agent',
  'jobs.end': 'agent',
  'jobs.input': 'agent',
  'jobs.list': 'view type',
  'jobs.output': 'view type',
  'jobs.pause': 'type',
  'jobs.read': 'agent',
  'jobs.resume': 'type',
  'jobs.status': 'agent',
  'jobs.stop': 'type',
  'jobs.wait': 'agent',
  'notices.dismiss': 'owner',
  'notices.list': 'owner',
  'pairing.cancel': 'owner',
  'pairing.start': 'owner',
  'pairing.status': 'owner',
  'panels.arrange': 'owner',
  'panels.list': 'owner',
  'panes.close': 'opener',
  'panes.create': 'teammate',
  'panes.drawer': 'owner',
  'panes.focus': 'owner',
  'panes.list': 'teammate',
  'panes.move': 'owner',
  'panes.offer': 'owner',
  'panes.mark': 'owner',
  'panes.continue': 'type',
  'inbox.list': 'view type',
  'inbox.read': 'type',
  'panes.reopen': 'owner',
  'panes.restart': 'owner',
  'panes.status': 'agent',
  'panes.token': 'owner',
  'panes.update': 'owner',
  'panes.wait': 'teammate',
  'past.delete': 'owner',
  'past.list': 'owner',
  'processes.list': 'owner',
  'projects.decline': 'owner',
  'projects.draft': 'owner',
  'projects.open': 'owner',
  'projects.write': 'owner',
  'providers.list': 'owner',
  'providers.remembered': 'owner',
  'ptyshell.create': 'agent',
  'ptyshell.input': 'agent',
  'ptyshell.read': 'agent',
  'ptyshell.resize': 'agent',
  'ptyshell.run': 'agent',
  'ptyshell.screen': 'agent',
  'ptyshell.status': 'agent',
  'ptyshell.stop': 'agent',
  'ptyshell.wait': 'agent',
  'review.commit': 'owner',
  'review.file': 'view type',
  'review.get': 'view type',
  'review.looked': 'type',
  'review.tell': 'owner',
  'review.viewed': 'type',
  'search.run': 'teammate',
  'settings.get': 'owner',
  'settings.update': 'owner',
  'shells.clear': 'owner',
  'shells.commandText': 'teammate',
  'shells.commands': 'teammate',
  'shells.copy': 'owner',
  'shells.draft': 'owner',
  'shells.endSudo': 'type',
  'shells.erase': 'owner',
  'shells.feed': 'owner',
  'shells.handBack': 'type',
  'shells.input': 'opener',
  'shells.keys': 'owner',
  'shells.quote': 'owner',
  'shells.picture': 'owner',
  'shells.read': 'teammate',
  'shells.run': 'opener',
  'shells.screen': 'teammate',
  'shells.secret': 'type',
  'shells.takeOver': 'type',
  'shells.wait': 'teammate',
  'subagents.input': 'type',
  'subagents.list': 'view type',
  'subagents.steps': 'view type',
  'subagents.stop': 'type',
  'tabs.close': 'owner',
  'tabs.update': 'owner',
  'toolInstances.create': 'owner',
  'toolInstances.delete': 'owner',
  'toolInstances.link': 'owner',
  'toolInstances.list': 'owner',
  'toolInstances.update': 'owner',
  'tools.call': 'agent',
  'tools.list': 'agent',
  'viewer.feed': 'view type',
  'viewer.hello': 'view type',
  'viewer.input': 'type',
  'viewer.pair': 'stranger agent view type',
  'viewer.panes': 'view type',
  'voice.hush': 'owner',
  'voice.speak': 'owner',
  'voice.status': 'owner',
  'voice.transcribe': 'owner',
  'webhook.test': 'owner',
  'workspaces.close': 'owner',
  'workspaces.create': 'owner',
  'workspaces.list': 'owner',
  'workspaces.update': 'owner',
  'worktrees.changes': 'owner',
  'worktrees.check': 'owner',
  'worktrees.discard': 'owner',
  'worktrees.discarding': 'owner',
  'worktrees.land': 'owner',
  'worktrees.landing': 'owner',
  'worktrees.list': 'agent',
  'worktrees.pullRequest': 'owner',
  'worktrees.remove': 'owner',
  'worktrees.restore': 'owner',
  'worktrees.service': 'agent',
  'worktrees.serviceOutput': 'agent',
  'worktrees.setUp': 'owner',
  'worktrees.setUpOutput': 'agent',
  'worktrees.source': 'owner',
};

/** It is read only after the caller is admitted, and keeps the operation from having any effect. */
const UNUSABLE_BODY = '[]';

/** Whatever any operation that is open to others requires. Each ignores the rest. */
const USABLE_FIELDS = {
  text: 'x',
  command: 'true',
  cmd: 'true',
  status: 'done',
  allow: false,
  rows: 9,
  cols: 9,
  timeout_ms: 0,
  name: 'x',
  file: 'x',
  line: 1,
  viewed: true,
  tree: '0'.repeat(40),
};

const may = (operation: OperationName, ...roles: string[]): boolean =>
  roles.some((role) => WHO_MAY[operation]?.split(' ').includes(role));
const AGENTS = ['agent', 'teammate', 'opener'];

/** Calls over connections that are kept, since a handshake would be most of each call's time. */
function keptConnections(origin: string) {
  const { Agent, request } = origin.startsWith('https:') ? https : http;
  const agent = new Agent({ keepAlive: true, rejectUnauthorized: false } as http.AgentOptions);
  onTestFinished(() => agent.destroy());
  return async (credential: string | undefined, method: string, path: string, content: string) => {
    const body = method === 'GET' ? '' : content;
    const headers = { 'Content-Length': body.length, ...(credential && { 'X-AuthKey': credential }) };
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      request(origin + path, { agent, method, headers }, resolve)
        .on('error', reject)
        .end(body);
    });
    const stream = response.headers['content-type'] === 'text/event-stream';
    if (stream) response.destroy();
    return { status: response.statusCode!, body: stream ? '' : await text(response) };
  };
}

async function teammate(tandem: TestTandem): Promise<Client> {
  const pane = await tandem.openPane({ view: 'agent' });
  await tandem.owner.patch(`panes/${pane}`, { teammate: true });
  return tandem.agent(pane);
}

test('the table has a line for every operation, and for nothing else', () => {
  expect(Object.keys(WHO_MAY).toSorted()).toEqual(operationNames.toSorted());
});

test('what a view device may call only reads', () => {
  const others = operationNames.filter((name) => may(name, 'view') && routeOf(name).method !== 'GET');
  // A question too long for a query, messages that are each checked against the grant, and a route that is anyone's.
  expect(others.toSorted()).toEqual(['attachments.describe', 'channel.post', 'viewer.pair']);
});

test('every operation admits exactly the callers in the table, on both listeners', async () => {
  // The clock is moved on by hand, so that no caller meets the limit on its rate.
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const tandem = await startTandem();
  const { owner } = tandem;
  const revoked = await pairDevice(owner, 'owner');
  await owner.delete(`devices/${revoked.id}`);
  const device = async (grant: string) => (await pairDevice(owner, grant)).client.credential;
  const [stranger, owns] = [['stranger'], ['owner']];
  const callers: [name: string, credential: string | undefined, local: string[], remote: string[]][] = [
    ['no credential', undefined, stranger, stranger],
    ['a wrong key', 'wrong', stranger, stranger],
    ['a revoked device', revoked.client.credential, stranger, stranger],
    ["the owner's key", owner.credential, owns, stranger],
    ['an agent', (await teammate(tandem)).credential, AGENTS, stranger],
    ["another pane's agent", (await teammate(tandem)).credential, AGENTS, stranger],
    ['a view device', await device('view'), ['view'], ['view']],
    ['a type device', await device('type'), ['type'], ['type']],
    ['an owner device', await device('owner'), owns, owns],
  ];
  const listeners = { local: keptConnections(owner.origin), remote: keptConnections(revoked.client.origin) };
  const found: Record<string, unknown> = {};
  const wanted: Record<string, unknown> = {};
  for (const operation of operationNames) {
    const { method, path } = routeOf(operation);
    vi.advanceTimersByTime(1000);
    for (const listener of ['local', 'remote'] as const) {
      await Promise.all(
        callers.map(async ([name, credential, local, remote]) => {
          const roles = { local, remote }[listener];
          const target = path.replace(/:\w+/g, 'unknown');
          const { status } = await listeners[listener](credential, method, target, UNUSABLE_BODY);
          const cell = `${operation} by ${name} on ${listener}`;
          const admitted = roles === owns || may(operation, ...roles);
          found[cell] = [200, 400, 404, 409].includes(status) ? 'admitted' : status;
          wanted[cell] = admitted ? 'admitted' : roles === stranger ? 401 : 403;
        }),
      );
    }
  }
  expect(found).toEqual(wanted);
});

/** They name no pane. The lists among them are checked for what they leave out. */
const AIMLESS =
  /^(inbox|search|app\.|attachments\.|channel\.|connections\.|tools\.|viewer\.(pair|hello|panes)|panes\.(list|create)|approvals\.(list|request)|worktrees\.|checks\.)/;

test("to all but the owner, a private pane answers as one that never existed, and another agent's as the table says", async () => {
  const tandem = await startTandem();
  const { owner, services } = tandem;
  const { pane, shell, agent } = await tandem.openShared();
  const job: string = (await agent.post('shell/create', { cmd: 'cat', capture_stdin: true })).shell_id;
  void services.approvals.ask(services.panes.get(pane), { kind: 'tool', summary: 'Run it?' });
  const real = { pane, shell, job, approval: (await owner.get('approvals')).approvals[0].id as string };
  const unreal = { pane: 'no-pane', shell: 'no-shell', job: 'no-job', approval: 'no-approval' };
  const local = keptConnections(owner.origin);

  /** With input that every operation finds usable, and the ids in the answer replaced by their kind. */
  const aim = async ({ credential }: Client, operation: OperationName, ids: typeof unreal) => {
    const { method, path } = routeOf(operation);
    const target = path
      .replace(/(?<=\/(shells|terminals)\/):\w+/, ids.shell)
      .replace(/(?<=\/approvals\/):id/, ids.approval)
      .replace(/:(id|pane)\b/, ids.pane)
      .replace(/:\w+/g, ids.job);
    const fields = {
      agent_block_id: ids.pane,
      shell_id: operation.startsWith('jobs.') ? ids.job : ids.shell,
      until: operation === 'panes.wait' ? ['idle'] : 'exit',
      ...USABLE_FIELDS,
    };
    const { status, body } = await local(
      credential,
      method,
      `${target}${operation === 'review.file' ? '?name=x' : ''}`,
      JSON.stringify(fields),
    );
    expect(status, `${operation}: ${body}`).not.toBe(400);
    return {
      status,
      body: Object.entries(ids).reduce((rest, [kind, id]) => rest.replaceAll(id, kind), body),
    };
  };
  const aimed = (...roles: string[]) =>
    operationNames.filter((name) => may(name, ...roles) && !AIMLESS.test(name));

  const neighbour = await teammate(tandem);
  for (const operation of aimed(...AGENTS)) {
    const answer = await aim(neighbour, operation, real);
    const refused =
      answer.status === 403 || isDeepStrictEqual(answer, await aim(neighbour, operation, unreal));
    // A shared shell reports each question once, so only the pane's own agent or its opener may wait on one.
    expect(refused, operation).toBe(!may(operation, 'teammate') || operation === 'shells.wait');
  }

  const callers: [Client, string[]][] = [[neighbour, AGENTS]];
  for (const grant of ['view', 'type'])
    callers.push([owner.as((await pairDevice(owner, grant)).client.credential), [grant]]);
  await owner.patch(`panes/${pane}`, { private: true });
  for (const [client, roles] of callers) {
    for (const operation of aimed(...roles)) {
      const answer = await aim(client, operation, real);
      expect(answer, operation).toEqual(await aim(client, operation, unreal));
      if (roles !== AGENTS) expect(answer.status, operation).toBe(404);
    }
    for (const list of ['panes', 'approvals', 'inbox', '/agentmux/viewer/panes'])
      expect(JSON.stringify((await client.send('GET', list)).body)).not.toContain(pane);
  }

  // The same requests do find the pane once it is shown again, so it was its privacy that hid it.
  await owner.patch(`panes/${pane}`, { private: false });
  const [typist] = callers.at(-1)!;
  // A message would start an agent.
  for (const operation of aimed('type').filter((name) => name !== 'conversation.send'))
    expect(await aim(typist, operation, real), operation).not.toEqual(await aim(typist, operation, unreal));
});
