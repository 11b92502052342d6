// What generated requests are aimed at: one of everything that a route can name, put back when a request removes it.
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { PaneId } from '@shared/ids';
import { type Client, pairDevice } from '../support/client';
import { extensionFolder, route } from '../support/extensions/folder';
import { git, makeRepository, write } from '../support/repository/repository';
import type { TestTandem } from '../support/tandem';

export const PAGE = 'a-page-of-the-fuzz-test';
const EXTENSION = `${route('/echo', 'request.body', { method: 'POST' })}
tandem.addTool({ name: 'echo', description: 'Echoes', input: { type: 'object' }, run: () => 'echo' });`;

export class Scene {
  readonly project: string;
  readonly commit: string;
  readonly blob: string;
  readonly extension = extensionFolder(EXTENSION, { client: 'client.js' }, { 'client.js': '' });
  terminal!: PaneId;
  conversation!: PaneId;
  attachment = '';
  #phones: Record<'view' | 'type', { id: string; client: Client }> | undefined;
  #page: { response: IncomingMessage; stream: string } | undefined;

  constructor(readonly tandem: TestTandem) {
    this.project = makeRepository(join(tandem.home, 'project'));
    this.commit = git(this.project, 'rev-parse', 'HEAD');
    this.blob = git(this.project, 'rev-parse', 'HEAD:src/app.js');
    write(this.project, 'src/app.js', 'changed\n');
    onTestFinished(() => void this.#page?.response.destroy());
  }

  /** Gives the ids that exist now. */
  async restore() {
    const { owner, services } = this.tandem;
    const { panes, devices, toolInstances, subagents, approvals, extensions } = services;
    const fields = { cwd: this.project };
    if (!panes.find(this.terminal)) this.terminal = await this.tandem.openPane(fields);
    if (!panes.find(this.conversation))
      this.conversation = await this.tandem.openPane({ ...fields, view: 'agent', provider: 'replayer' });
    const pane = panes.get(this.conversation);
    const agent = this.tandem.agent(pane.id);
    // The stand-in for tmux holds no shell, and a durable drawer would wait for one each time.
    if (pane.record.durable) await owner.patch(`panes/${pane.id}`, { durable: false });
    const { shell_id: shell } = await agent
      .post('ptyshell/create', { connection: 'local' })
      .catch(() => owner.post(`panes/${pane.id}/drawer`, { connection: 'local', fresh: true }));
    await owner.post(`shells/${shell}/hand-back`);
    // Without it, an agent's call would wait for the person.
    const workspace = services.workspaces.locate(pane.id).workspace;
    await owner.patch(`workspaces/${workspace.id}`, { teamwork: true });

    const job: string =
      services.jobs.summaries(pane).find(({ state }) => state === 'running')?.key ??
      (await agent.post('shell/create', { cmd: 'cat', capture_stdin: true })).shell_id;
    // Requests name only other devices, so that the two callers stay paired.
    const isCaller = ({ device_id }: { device_id: string }) =>
      Object.values(this.#phones ?? {}).some(({ id }) => id === device_id);
    if (devices.all.filter(isCaller).length < 2)
      this.#phones = { view: await pairDevice(owner, 'view'), type: await pairDevice(owner, 'type') };
    if (devices.all.every(isCaller)) devices.add('A phone', 'view');
    if (toolInstances.all.length === 0) toolInstances.add({ name: 'Here', connection: 'local' });
    const working = subagents.summaries(pane).find(({ state }) => state === 'working');
    const subagent =
      working ??
      subagents.announce(pane, {
        label: 'Scout',
        messages: () => Promise.resolve(),
        stop: () => Promise.resolve(),
      });
    if (approvals.of(pane).length === 0) void approvals.ask(pane, { kind: 'tool', summary: 'May it?' });
    if (!extensions.all.some(({ name }) => name === 'notes'))
      await owner.post('extensions', { folder: this.extension });
    await owner.patch('extensions/notes', { enabled: true });
    if (services.worktreeRecords.all.length === 0) await services.work.make({ from: this.project });
    this.attachment ||= (await owner.post('attachments/upload?name=notes.txt', 'Some notes')).id;
    const [comment] = services.comments.list(this.project);
    const remark = { file: '.gitignore', line: 1, text: '#' };
    return {
      comment: (comment ?? (await services.comments.add(this.project, remark))).id,
      agent,
      shell,
      job,
      subagent: subagent.id,
      code: (await owner.post('pairing', { local: true })).code as string,
      stream: await this.#stream(),
      workspaces: services.workspaces.all.map(({ id }) => id),
      worktrees: services.worktreeRecords.all.map(({ id }) => id),
      tabs: workspace.tabs.map(({ id }) => id),
      phones: { view: this.#phones!.view.client, type: this.#phones!.type.client },
      devices: devices.all.filter((device) => !isCaller(device)).map(({ device_id }) => device_id),
      toolInstances: toolInstances.all.map(({ id }) => id),
      approvals: approvals.of(pane).map(({ id }) => id),
    };
  }

  /** A new one each time, since a request may have taken the page over. */
  async #stream(): Promise<string> {
    this.#page?.response.destroy();
    const response = await this.tandem.owner.open('GET', `channel/${PAGE}`);
    let stream: string | undefined;
    while (!stream) stream = /"stream":"([^"]+)"/.exec(String((await once(response, 'data'))[0]))?.[1];
    this.#page = { response: response.on('error', () => response.destroy()).resume(), stream };
    return stream;
  }
}

export type Ids = Awaited<ReturnType<Scene['restore']>>;
