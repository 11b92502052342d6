// Every kind of up message, from both kinds of page, as every kind of caller.
import { expect, test, vi } from 'vitest';
import { operationNames, operations } from '@shared/api';
import { type PageKind, UpMessage } from '@shared/channel';
import type { PaneId, ShellId } from '@shared/ids';
import { pairDevice } from '@test/support/client';
import { TestPage } from '@test/support/page';
import { startTandem } from '@test/support/tandem';
import { Channel } from './channel';

/** It is written out, so that a slip in the channel shows. */
const FROM_A_PHONE = ['watch', 'ack', 'follow', 'unfollow', 'detach'];

/** In an order in which each would have its effect. */
const everyMessage = (pane: PaneId, shell: ShellId): UpMessage[] => [
  { type: 'attach', view: 1, shell },
  { type: 'watch', view: 2, shell },
  { type: 'show', view: 1, size: { rows: 11, cols: 33 } },
  { type: 'show', view: 2, size: { rows: 12, cols: 44 } },
  { type: 'focus', view: 1 },
  { type: 'ack', view: 2, bytes: 1 },
  { type: 'input', view: 1, data: 'typed' },
  { type: 'input', view: 2, data: 'not typed' },
  { type: 'follow', pane },
  { type: 'list', list: 1, pane },
  { type: 'appearance', appearance: { foreground: '#123456' } },
  { type: 'unlist', list: 1 },
  { type: 'lead', page: 'a page' },
  { type: 'unfollow', pane },
  { type: 'hide', view: 1 },
  { type: 'detach', view: 2 },
];

async function start() {
  const tandem = await startTandem();
  const { pane, shell } = await tandem.openShared();
  const device = async (grant: string) => (await pairDevice(tandem.owner, grant)).client;
  const clientOf = (caller: string) => (caller === 'key' ? tandem.owner : device(caller));
  return { tandem, pane, shell, device, clientOf };
}

test('the list has every kind of message', () => {
  const types = everyMessage('' as PaneId, '' as ShellId).map(({ type }) => type);
  expect(new Set(types)).toEqual(new Set(UpMessage.options.map(({ shape }) => shape.type.value)));
});

test('only the owner opens a workspace page, and only the owner or a device a phone page', async () => {
  const { tandem, pane, device } = await start();
  const revoked = await pairDevice(tandem.owner, 'owner');
  await tandem.owner.delete(`devices/${revoked.id}`);
  const callers = [
    ['a stranger', tandem.owner.as(undefined), 401, 401],
    ['a revoked device', revoked.client, 401, 401],
    ['an agent', tandem.agent(pane), 403, 403],
    ['a view device', await device('view'), 403, 200],
    ['a type device', await device('type'), 403, 200],
    ['an owner device', await device('owner'), 200, 200],
    ["the owner's key", tandem.owner, 200, 200],
  ] as const;
  for (const [name, client, ...wanted] of callers) {
    const status = async (kind: PageKind) =>
      (await client.send('GET', `channel/0123456789abcdef?kind=${kind}`)).status;
    expect([await status('workspace'), await status('phone')], name).toEqual(wanted);
  }
});

test.each([
  ['view', 'phone'],
  ['type', 'phone'],
  ['owner', 'phone'],
  ['key', 'phone'],
  ['owner', 'workspace'],
  ['key', 'workspace'],
] as const)('%s on a %s page: each message is taken or refused as the list says', async (caller, kind) => {
  const { tandem, pane, shell, clientOf } = await start();
  const typing = vi.spyOn(tandem.shell(shell), 'type');
  const appearance = vi.spyOn(tandem.services.shells, 'setAppearance');
  const { size } = tandem.shell(shell).output;
  const page = await TestPage.open(await clientOf(caller), kind);
  for (const message of everyMessage(pane, shell)) {
    const taken = kind === 'workspace' || FROM_A_PHONE.includes(message.type);
    expect((await page.send(message)).status, message.type).toBe(taken ? 200 : 403);
  }
  await tandem.owner.delete('history');
  await page.call('viewer.hello');
  expect({
    size: tandem.shell(shell).output.size,
    typed: typing.mock.calls.map(([text]) => text),
    appearances: appearance.mock.calls.length,
    toldOf: ['commands', 'history', 'transcript'].filter((type) => page.all(type).length > 0),
  }).toEqual(
    kind === 'phone'
      ? { size, typed: [], appearances: 0, toldOf: ['transcript'] }
      : {
          size: { rows: 11, cols: 33 },
          typed: ['typed'],
          appearances: 1,
          toldOf: ['commands', 'history', 'transcript'],
        },
  );
});

test.each(['view', 'type'])(
  'a %s device may call through the channel what it may over HTTP',
  async (grant) => {
    const { device } = await start();
    const page = await TestPage.open(await device(grant));
    for (const name of operationNames) {
      const { also = [], output }: { also?: readonly string[]; output: unknown } = operations[name];
      if (typeof output === 'string') continue;
      const admitted = ['anyone', 'view', grant].some((audience) => also.includes(audience));
      expect((await page.call(name)).status === 403, name).toBe(!admitted);
    }
  },
);

test('a channel refuses by itself, should its carrier fail to end it', async () => {
  const { tandem, pane, shell } = await start();
  const { id } = await pairDevice(tandem.owner, 'owner');
  const open = (kind: PageKind) =>
    new Channel(
      tandem.services,
      () => undefined,
      { kind: 'device', id: id as never },
      { kind, hasRoom: () => true },
    );
  const [workspace, phone] = [open('workspace'), open('phone')];
  await tandem.owner.patch(`devices/${id}`, { grant: 'type' });
  expect(() => open('workspace')).toThrow('grant');
  for (const message of everyMessage(pane, shell)) expect(() => workspace.receive(message)).toThrow('grant');
  await tandem.owner.delete(`devices/${id}`);
  for (const message of everyMessage(pane, shell)) expect(() => phone.receive(message)).toThrow('credential');
  for (const channel of [workspace, phone]) channel.dispose();
});
