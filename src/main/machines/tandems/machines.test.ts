import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startImpostor } from '@test/support/machines/impostor';
import { BOX } from '@test/support/machines/sshd';
import { withMachines } from '@test/support/machines/with-machines';
import { TestPage } from '@test/support/page';
import { scratchFolder } from '@test/support/system/scratch';
import { PROMPT, startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

test('a machine stays the same device through restarts of both, and removing it leaves its shells running', async () => {
  const { here, add, becomes } = await withMachines();
  const there = await startTandem();
  const pane = await there.openPane({ title: 'Build' });
  const id = await add(there.dataFolder);
  expect(await add(`${there.dataFolder}/`)).toBe(id);
  await expect(add(`${there.dataFolder}/.`)).rejects.toThrow('here already, as box');
  expect(await becomes('connected')).toMatchObject({
    connection: BOX,
    panes: [{ block_id: pane, title: 'Build', status: 'idle' }],
  });
  await here.restart();
  await becomes('connected');

  const { port } = new URL(there.owner.origin);
  await there.stop();
  expect((await becomes('lost', /not running on box/)).panes).toHaveLength(1);
  const squatter = createServer().listen(Number(port), '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  await there.start();
  await becomes('connected');
  expect((await there.owner.get('devices')).devices).toMatchObject([{ name: hostname(), grant: 'owner' }]);

  expect(await here.owner.delete(`machines/${id}`)).toEqual({});
  expect([(await there.owner.get('devices')).devices, here.rows('SELECT * FROM machines')]).toEqual([[], []]);
  await there.shows(pane, PROMPT);
});

test("ssh's questions are the owner's approvals, and a connection made in the background asks none", async () => {
  const { here, sshd, add, becomes } = await withMachines({ passphrase: 'sesame', unknownHost: true });
  const there = await startTandem();
  const typist = here.owner.as(here.services.devices.add('A phone', 'type').token);
  const answer = async (kind: string, text?: string) => {
    const [asked] = await until(
      async () => (await here.owner.get('approvals')).approvals,
      ([first]) => first?.kind === kind,
    );
    expect((await typist.get('approvals')).approvals).toEqual([]);
    await expect(typist.post(`approvals/${asked!.id}`, { allow: false })).rejects.toThrow('404');
    await here.owner.post(`approvals/${asked!.id}`, { allow: true, answer: text });
  };
  const id = await add(there.dataFolder);
  await answer('host_key');
  await answer('secret', 'sesame');
  await becomes('connected');
  expect(sshd.connections()).toBe(1);

  sshd.drop();
  await becomes('lost', /Permission denied.*passphrase, choose Connect/);
  expect((await here.owner.get('approvals')).approvals).toEqual([]);
  await here.owner.post(`machines/${id}/connect`);
  await answer('secret', 'sesame');
  await becomes('connected');
});

test('a sign-in that was revoked there comes back only when the person connects', async () => {
  const { here, sshd, add, becomes } = await withMachines();
  const there = await startTandem();
  const id = await add(there.dataFolder);
  await there.owner.delete(`devices/${there.services.devices.all[0]!.device_id}`);
  await becomes('lost', /has revoked/);
  expect(there.services.devices.all).toEqual([]);
  await here.owner.post(`machines/${id}/connect`);
  await becomes('connected');

  sshd.refuse(true);
  sshd.drop();
  await becomes('lost');
  const { device_id } = there.services.devices.all[0]!;
  expect((await here.owner.delete(`machines/${id}`)).note).toContain(`tandem devices revoke ${device_id}`);
});

test('a machine that cannot be used is not added, and the answer says what to run', async () => {
  const { here, sshd, add, list } = await withMachines();
  const folder = scratchFolder();
  writeFileSync(join(sshd.home, '.bash_profile'), 'PATH=/usr/bin:/bin\n');
  await expect(add(folder)).rejects.toThrow(/409.*not installed on box.*npm install -g/);
  // The previous release writes these three fields.
  const released = { url: (await startImpostor({})).url, key: 'key', pid: process.pid };
  writeFileSync(join(folder, 'instance.json'), JSON.stringify(released));
  await expect(add(folder)).rejects.toThrow(new RegExp(`too old.*npm install -g.*kill ${process.pid}`));
  writeFileSync(join(folder, 'instance.json'), JSON.stringify({ ...released, contract: 1000 }));
  await expect(add(folder)).rejects.toThrow('newer than this one');
  const gone = await startTandem();
  await gone.stop();
  writeFileSync(join(folder, 'instance.json'), JSON.stringify({ ...released, url: gone.owner.origin }));
  await expect(add(folder)).rejects.toThrow(/not running on box.*tandem serve/);
  await expect(add(here.dataFolder)).rejects.toThrow('is this one');
  await expect(here.owner.post('machines', { connection: 'docker://web' })).rejects.toThrow(/400.*SSH host/);
  expect(await list()).toEqual([]);
});

test("a Tandem that only the person's profile puts on the PATH is found, and is not started unasked", async () => {
  const { here, sshd, add, becomes } = await withMachines();
  mkdirSync(join(sshd.home, 'tools'));
  writeFileSync(join(sshd.home, 'tools/tandem'), '#!/bin/sh\n', { mode: 0o755 });
  writeFileSync(join(sshd.home, '.bash_profile'), 'echo Welcome; PATH=~/tools:$PATH\n');
  await add('~/my data');
  const [offer] = (await here.owner.get('approvals')).approvals;
  expect(offer).toMatchObject({ kind: 'confirm', summary: 'Start Tandem on box?' });
  await here.owner.post(`approvals/${offer!.id}`, { allow: false });
  await becomes('lost', /Run `TANDEM_HOME=~\/'my data' tandem serve` there/);
});

test('no agent, and no device short of full control, sees or reaches a machine', async () => {
  const { here, add } = await withMachines();
  const id = await add((await startTandem()).dataFolder);
  const manager = await here.openPane();
  await here.owner.patch(`panes/${manager}`, { manager: true });
  const devices = (['view', 'type'] as const).map((grant) =>
    here.owner.as(here.services.devices.add(grant, grant).token),
  );
  for (const caller of [here.agent(manager), ...devices]) {
    await expect(caller.get('machines')).rejects.toThrow('403');
    await expect(caller.post(`machines/${id}/forward`, { port: 80 })).rejects.toThrow('403');
    await expect(TestPage.open(caller, 'phone', id)).rejects.toThrow('403');
  }
  for (const device of devices) expect(JSON.stringify((await TestPage.open(device)).state)).not.toContain(id);
});

test("a service's port and an attachment go through ssh, and the port outlasts a break", async () => {
  const { here, sshd, add, becomes } = await withMachines();
  const there = await startTandem();
  const id = await add(there.dataFolder);
  const service = createServer((_request, response) => response.end('x'.repeat(1_000_000)));
  onTestFinished(() => void service.close());
  await once(service.listen(0, '127.0.0.1'), 'listening');
  const { port } = await here.owner.post(`machines/${id}/forward`, {
    port: (service.address() as AddressInfo).port,
  });
  const page = async () =>
    (await (await fetch(`http://127.0.0.1:${port}`, { headers: { Connection: 'close' } })).text()).length;
  expect(await page()).toBe(1_000_000);
  const seen = sshd.connections();
  sshd.drop();
  await until(sshd.connections, (count) => count > seen);
  await becomes('connected');
  expect(await page()).toBe(1_000_000);

  const text = 'Some notes\n'.repeat(100_000);
  const stored = await here.owner.post(`machines/${id}/attachments?name=notes.txt`, text);
  expect([there.rows('SELECT id FROM attachments'), here.rows('SELECT id FROM attachments')]).toEqual([
    [{ id: stored.id }],
    [],
  ]);
  const { origin, credential = '' } = here.owner;
  const back = await fetch(`${origin}/api/v1/machines/${id}/attachments/${stored.id}/original`, {
    headers: { 'X-AuthKey': credential },
  });
  expect((await back.text()) === text).toBe(true);
});
