import { expect, test } from 'vitest';
import { startImpostor } from '@test/support/machines/impostor';
import { withMachines } from '@test/support/machines/with-machines';
import { TestPage } from '@test/support/page';
import { until } from '@test/support/wait';

/** The impostor begins with this machine's own state, so their ids are the same. */
async function start() {
  const { here, add, list } = await withMachines();
  const pane = await here.openPane({ view: 'agent', title: 'Mine' });
  const impostor = await startImpostor(here.services.state());
  const id = await add(impostor.home);
  const machine = here.services.machines.all[0]!;
  const page = await TestPage.open(here.owner, 'workspace', id);
  return { here, pane, impostor, id, list, machine, page };
}

test('a machine that sends nonsense is hung up on, and keeps its last good state', async () => {
  const { here, pane, impostor, id, list, machine, page } = await start();
  const { send, socket, heard } = impostor;
  const view = () => heard.findLast(({ type }) => type === 'attach').view;
  await page.send({ type: 'attach', view: 1, shell: pane });
  const megabyte = 'x'.repeat(2 ** 20);
  const kinds: Record<string, () => unknown> = {
    'no JSON': () => socket().send(Buffer.from('{\n')),
    'an unknown message': () => send({ type: 'command', id: 'app.quit' }),
    'a wrong field': () => send({ type: 'patch', patch: { panes: { [pane]: { title: [{ html: 1 }] } } } }),
    'a patch of what is not there': () => send({ type: 'patch', patch: { gone: { deeper: [1] } } }),
    'an impossible screen': () =>
      send({ type: 'feed', view: view(), event: { type: 'size', rows: 1e9, cols: 1 } }),
    'a count of what was never sent': () => send({ type: 'pulse', received: 1e6 }),
    'a second opening': () => send({ type: 'open', stream: '', record: '', received: 0, version: '' }),
    'a state with no end': () => {
      for (let part = 0; part < 20; part++) send({ type: 'patch', patch: { [`part ${part}`]: [megabyte] } });
    },
    'output that does not wait for its view': () => {
      for (let part = 0; part < 9; part++)
        send({ type: 'feed', view: view(), event: { type: 'append', offset: 0 } }, megabyte);
    },
  };
  for (const [kind, act] of Object.entries(kinds)) {
    await until(
      () => heard,
      (all) => all.some(({ type }) => type === 'attach'),
    );
    // The sound patches that come before a limit is passed are changes too.
    const lost = new Promise((resolve) => {
      const stop = machine.changed.on(() => {
        if (machine.summary.state === 'connected') return;
        stop();
        resolve(machine.summary);
      });
    });
    act();
    expect([kind, await lost]).toMatchObject([
      kind,
      { state: 'lost', problem: expect.stringContaining('cannot use') },
    ]);
    expect((await list())[0]!.panes).toMatchObject([{ title: 'Mine' }]);
    heard.length = 0;
    await here.owner.post(`machines/${id}/connect`);
  }
  expect(here.reports).toEqual([]);
});

test('a page is sent nothing that it did not ask for, no code, and no answer that breaks its declaration', async () => {
  const { pane, impostor, page } = await start();
  const { send, heard } = impostor;
  await page.send({ type: 'attach', view: 1, shell: pane });
  const { view } = await until(() => heard.find(({ type }) => type === 'attach'), Boolean);
  send({ type: 'copy', view, text: 'While hidden' });
  send({ type: 'missed', view: view + 1 });
  send({ type: 'entries', pane, changes: [] });
  send({
    type: 'patch',
    patch: { settings: { values: { 'font.size': [70] }, keys: [{ 'edit.paste': 'Enter' }] } },
  });

  const answer = page.call('panes.list');
  const { id } = await until(() => heard.find(({ type }) => type === 'call'), Boolean);
  send({ type: 'answer', id, answer: { result: { panes: 'many' } } });
  expect(await answer).toMatchObject({ status: 409, error: expect.stringContaining('cannot use (panes)') });
  expect(await page.call('extensions.client', { name: 'subagents' })).toMatchObject({ status: 403 });
  expect(['copy', 'missed', 'entries'].flatMap((type) => page.all(type))).toEqual([]);
  const { settings, extensions } = page.state as any;
  expect([settings.values['font.size'], settings.keys]).toEqual([13, {}]);
  expect(new Set(extensions.map(({ has_client }: any) => has_client))).toEqual(new Set([false]));
});

test('a machine that floods is made to wait, and its last word still arrives', async () => {
  const { here, pane, impostor, machine } = await start();
  const said: unknown[] = [];
  machine.mirror.changed.on(() => said.push(machine.mirror.state!.panes[pane]!.words));
  for (let count = 1; count <= 3000; count++)
    impostor.send({ type: 'patch', patch: { panes: { [pane]: { words: [String(count)] } } } });
  await until(() => said.length, Boolean);
  expect((await here.owner.get('panes')).panes).toMatchObject([{ title: 'Mine' }]);
  expect(said.length).toBeLessThan(3000);
  await until(
    () => said.at(-1),
    (words) => words === '3000',
  );
});

test('what a stalled machine has not taken fails when it is lost, and is not sent again', async () => {
  const { pane, impostor, page } = await start();
  const { heard, socket } = impostor;
  await page.send({ type: 'attach', view: 1, shell: pane }, { type: 'input', view: 1, data: 'make\r' });
  const answer = page.call('panes.close', { id: pane });
  await until(() => heard.some(({ type }) => type === 'call'), Boolean);
  heard.length = 0;
  socket().terminate();
  expect((await answer).error).toContain('may or may not have been done');
  await until(() => heard.length, Boolean);
  expect(heard.map(({ type }) => type)).toEqual(['attach']);
});
