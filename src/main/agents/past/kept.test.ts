import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeEntries, claudeFile, lines, writeRecord } from '@test/support/agents/records';
import { Talk } from '@test/support/agents/talk';
import { startTandem } from '@test/support/tandem';
import { KEPT_MS } from './kept';

const AGENT = join(import.meta.dirname, '../../../../test/support/agents/unruly-agent.js');

/** A conversation of one turn, whose pane has been closed. */
async function closed() {
  const tandem = await startTandem({ settings: { 'agents.acp': { unruly: ['node', AGENT] } } });
  const cwd = join(tandem.home, 'shop');
  mkdirSync(cwd);
  const pane = await tandem.openPane({ view: 'agent', provider: 'unruly', cwd, prompt: 'xylophone' });
  const talk = new Talk(tandem, pane);
  await talk.ends('done');
  const token = tandem.services.credentials.tokenOf(pane);
  const entries = await talk.entries();
  await tandem.owner.delete(`panes/${pane}`);
  const list = async () => (await tandem.owner.get(`past-conversations?cwd=${cwd}`)).conversations;
  const [{ id }] = (await list()) as [{ id: string }];
  const stored = () => tandem.rows('SELECT block_id FROM entries UNION SELECT block_id FROM conversations');
  return { tandem, cwd, pane, talk, token, entries, list, id, stored };
}

test("a closed pane's transcript outlasts Quit, and is resumed whole, with a new token", async () => {
  const { tandem, pane, talk, token, entries, list, id } = await closed();
  await tandem.restart();
  expect(await list()).toMatchObject([
    { provider: 'unruly', title: 'xylophone', kept: true, block_id: null },
  ]);
  expect(await tandem.openPane({ view: 'agent', resume: id })).toBe(pane);
  expect(await talk.entries()).toEqual(entries);
  expect((await tandem.owner.as(token).send('POST', 'ptyshell/create', {})).status).toBe(401);
  await talk.send('back');
  expect((await talk.ends('done')).at(-1)!.text).toContain('Resumed back');
});

test('a pane that is open at Quit is not listed as closed, and Reopen does not open a resumed one twice', async () => {
  const { tandem, id, list } = await closed();
  await tandem.openPane({ view: 'agent', resume: id });
  expect((await tandem.owner.send('POST', 'panes/reopen', {})).status).toBe(409);
  await tandem.restart();
  expect((await list()).filter(({ kept }) => kept)).toEqual([]);
});

test('it goes after 30 days, and not before', async () => {
  const { tandem, list, stored } = await closed();
  await tandem.restart();
  tandem.services.kept.sweep(Date.now() + KEPT_MS - 60_000);
  expect(await list()).toHaveLength(1);
  tandem.services.kept.sweep(Date.now() + KEPT_MS);
  await expect.poll(stored).toEqual([]);
  expect(await list()).toEqual([]);
});

test('deleting it by hand leaves nothing in the data folder, or for Reopen', async () => {
  const { tandem, id, list, stored } = await closed();
  await tandem.owner.delete(`past-conversations/${id}`);
  expect([stored(), await list()]).toEqual([[], []]);
  expect((await tandem.owner.send('POST', 'panes/reopen', {})).status).toBe(409);
  expect((await tandem.owner.send('DELETE', `past-conversations/${id}`)).status).toBe(404);
  const files = readdirSync(tandem.dataFolder).filter((name) => name.startsWith('tandem.db'));
  expect(files.filter((name) => readFileSync(join(tandem.dataFolder, name)).includes('xylophone'))).toEqual(
    [],
  );
});

test('it can be read when its folder has gone, and its agent does not start elsewhere', async () => {
  const { tandem, cwd, talk, entries, id } = await closed();
  rmSync(cwd, { recursive: true });
  const pane = await tandem.openPane({ view: 'agent', resume: id });
  expect([await talk.entries(), tandem.services.state().panes[pane]!.missingFolder]).toEqual([entries, cwd]);
  await talk.send('back');
  expect((await talk.ends('failed'))[0]!.text).toContain('is gone');
});

test("a conversation that has gone on elsewhere since is shown from the provider's record", async () => {
  const tandem = await startTandem();
  const id = randomUUID();
  const write = (...texts: string[]) =>
    writeRecord(claudeFile(tandem.home, tandem.home, id), lines(claudeEntries(tandem.home, ...texts)));
  const resume = async () => new Talk(tandem, await tandem.openPane({ view: 'agent', resume: id }));
  write('One', 'Two');
  await tandem.owner.delete(`panes/${(await resume()).pane}`);
  const later = Date.now() / 1000 + 60;
  utimesSync(write('One', 'Two', 'Three', 'Four'), later, later);
  expect(await (await resume()).entries()).toHaveLength(4);
});
