// Limits on what one instance holds, and on its shells.
import { once } from 'node:events';
import { connect } from 'node:net';
import type { Readable } from 'node:stream';
import { onTestFinished } from 'vitest';
import { Forwards } from '@main/machines/tandems/forwards';
import { InputQueue } from '@main/terminal/input/queue';
import { Base64, imageFile } from '@main/terminal/pictures/protocol';
import { clip } from '../../src/cli/mcp/answers';
import { screenshot } from '../support/attachments/images';
import { Client } from '../support/client';
import { startImpostor } from '../support/machines/impostor';
import { withMachines } from '../support/machines/with-machines';
import { startTandem } from '../support/tandem';
import { until } from '../support/wait';
import { answered, filling, outcomeOf, type Probes } from './probe';

const PNG_WIDTH_AT = 16;

export const print = (bytes: number) => `head -c ${bytes} /dev/zero | tr '\\0' x`;

async function shared() {
  const tandem = await startTandem();
  return { tandem, ...(await tandem.openShared()) };
}

/** A shell that has printed more than `bytes`, and where its log ends. */
async function printed(bytes: number) {
  const opened = await shared();
  await opened.ptyshell('run', { command: print(bytes + 1000) });
  return { ...opened, end: opened.tandem.shell(opened.shell).output.log.end };
}

export const INSTANCE: Probes = {
  async Panes() {
    const { services } = await startTandem();
    const size = { rows: 2, cols: 2 };
    const { id: workspace, folder: cwd } = services.workspaces.active;
    return filling(
      () => outcomeOf(() => services.lifecycle.open({ view: 'agent', cwd, size, place: { workspace } })),
      { from: services.panes.all.length },
    );
  },
  async Workspaces() {
    const { services, home } = await startTandem();
    return filling(() => outcomeOf(() => services.workspaces.create(home)), {
      from: services.workspaces.all.length,
    });
  },
  async Windows() {
    const { owner } = await startTandem();
    const window = { width: 800, height: 600, maximized: false, place: '' };
    return async (amount) =>
      answered(await owner.send('POST', 'app/windows', { windows: Array(amount).fill(window) }));
  },
  async 'Other machines'() {
    const { here, add } = await withMachines();
    return filling(async () =>
      add((await startImpostor(here.services.state())).home).then(
        () => true,
        (error) => Number(/gave (\d+)/.exec(String(error))?.[1]),
      ),
    );
  },
  async 'A message from one'() {
    const { here, add } = await withMachines();
    const impostor = await startImpostor(here.services.state());
    await add(impostor.home);
    const machine = here.services.machines.all[0]!;
    const message = { type: 'missed', view: 1 };
    return (amount) =>
      new Promise((resolve) => {
        machine.messages.on(() => resolve(true));
        machine.changed.on(() => resolve(false));
        impostor.send(message, 'x'.repeat(amount - `${JSON.stringify(message)}\n`.length));
      });
  },
  'A picture, as it is sent': () => (amount) => {
    const data = new Base64();
    data.add(Buffer.from(Buffer.alloc(amount).toString('base64')));
    return outcomeOf(() => data.decode(), /too large/);
  },
  'Its pixels': () => (amount) => {
    const png = screenshot(1, 1);
    png.writeUInt32BE(amount, PNG_WIDTH_AT);
    return outcomeOf(() => imageFile(png), /too large/);
  },
  'Ports of one that are open here'() {
    const forwards = new Forwards(() => undefined);
    onTestFinished(() => forwards.close());
    return filling((index) => outcomeOf(() => forwards.open(index + 1)));
  },
  async 'Closed panes that can be reopened'() {
    const tandem = await startTandem();
    return async (amount) => {
      const panes = await Promise.all(
        Array.from({ length: amount }, () => tandem.openPane({ view: 'agent' })),
      );
      await Promise.all(panes.map((pane) => tandem.owner.delete(`panes/${pane}`)));
      return (await filling(() => outcomeOf(() => tandem.services.lifecycle.reopen()))(amount)) === true;
    };
  },
  async 'Paired devices'() {
    const { services, owner } = await startTandem();
    return async (amount) => {
      while (services.devices.all.length < amount - 1) services.devices.add('A phone', 'view');
      const offer = await owner.send('POST', 'pairing', { local: true });
      return offer.status >= 300
        ? offer.status
        : answered(
            await owner.send('POST', '/agentmux/viewer/pair', {
              code: offer.body.code,
              device_name: 'The last',
            }),
          );
    };
  },
  async 'Connections to the remote listener'() {
    const tandem = await startTandem();
    const { owner, services } = tandem;
    const feed = `shells/${await tandem.openPane()}/feed`;
    const { origin, fingerprint } = await owner.post('pairing');
    const phone = new Client(origin, services.devices.add('A phone', 'owner').token, fingerprint);
    const held: Readable[] = [];
    onTestFinished(() => held.forEach((each) => each.destroy()));
    return async (amount) => {
      while (held.length < amount - 1) {
        held.push(connect(Number(new URL(origin).port), '127.0.0.1').resume());
        await once(held.at(-1)!, 'connect');
      }
      held.push(await phone.open('GET', feed));
      // By the end of another call, a connection that was closed to make room has heard of it.
      await owner.get('devices');
      return !held.some(({ destroyed }) => destroyed);
    };
  },

  'Input that a program has not read': () => (amount) => {
    const queue = new InputQueue(() => 0);
    onTestFinished(() => queue.discard());
    return queue.write(Buffer.alloc(amount - 1)) && queue.write(Buffer.alloc(1));
  },
  async 'Output in one `run` or `wait`'() {
    const { ptyshell } = await shared();
    return async (amount) => !(await ptyshell('run', { command: print(amount) })).truncated;
  },
  "Output in an MCP tool's answer": () => (amount) => !clip('x'.repeat(amount), 'read').includes('left out'),
  'Output in one `read`'() {
    let shell: ReturnType<typeof printed> | undefined;
    return async (amount) => {
      const { ptyshell, end } = await (shell ??= printed(amount));
      return !(await ptyshell('read', { since: end - amount })).truncated;
    };
  },
  'How far a feed may lag'() {
    let opened: ReturnType<typeof printed> | undefined;
    return async (amount) => {
      const { tandem, shell, end } = await (opened ??= printed(amount));
      const feed = await tandem.owner.open('GET', `shells/${shell}/feed`, undefined, {
        'Last-Event-ID': String(end - amount),
      });
      for await (const chunk of feed) {
        const first = /event: (\w+)/.exec(String(chunk))?.[1];
        if (first) return first === 'append';
      }
      throw new Error('The feed ended with no event.');
    };
  },
  async "A shell's commands whose output can be looked up"() {
    const { tandem, shell, ptyshell } = await shared();
    await ptyshell('run', { command: 'echo first' });
    const [{ id }] = (await tandem.owner.get(`shells/${shell}/commands`)).commands;
    const check = async () =>
      (await tandem.owner.send('POST', `shells/${shell}/command-text`, { command_id: id })).status === 200;
    let count = 1;
    return async (amount) => {
      await tandem.type(shell, `${':\r'.repeat(amount - count - 1)}: ${amount}\r`);
      count = amount;
      const { commands } = tandem.shell(shell);
      await until(
        () => commands.last?.text,
        (text) => text === `: ${amount}`,
      );
      return check();
    };
  },
  async 'Characters of a command in the history'() {
    const { tandem, shell, ptyshell } = await shared();
    return async (amount) => {
      await ptyshell('run', { command: ': '.padEnd(amount, 'x') });
      return (await tandem.owner.get(`shells/${shell}/commands`)).commands.at(-1).command.length === amount;
    };
  },
};
