import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startTandem, type TestTandem } from '@test/support/tandem';
import { KEPT_MS } from '../past/kept';

const DAY_MS = 86_400_000;
const upload = (tandem: TestTandem, content: string) =>
  tandem.owner.post('attachments/upload?name=notes.txt', content);
const databaseOf = (tandem: TestTandem) => join(tandem.dataFolder, 'tandem.db');

function sweepAfter({ services }: TestTandem, days: number) {
  return services.attachments.sweeper.sweep(Date.now() + days * DAY_MS);
}

async function present(tandem: TestTandem, ...files: object[]): Promise<boolean[]> {
  const { attachments } = await tandem.owner.post('attachments/describe', { attachments: files });
  return attachments.map(({ gone }: any) => !gone);
}

async function withConversation() {
  const tandem = await startTandem({ settings: { 'agents.acp': { absent: ['no-such-agent'] } } });
  const pane = await tandem.openPane({ view: 'agent', provider: 'absent' });
  const sent = await upload(tandem, 'sent');
  await tandem.owner.post(`panes/${pane}/messages`, { attachments: [sent] });
  return { tandem, pane, sent };
}

test('a start that cannot open the database sweeps nothing', async () => {
  const { tandem, pane, sent } = await withConversation();
  const copies = await tandem.services.attachments.folderFor(pane);
  await tandem.stop();
  const database = databaseOf(tandem);
  renameSync(database, `${database}.away`);
  mkdirSync(database);
  await tandem.start();
  await sweepAfter(tandem, 100);
  await tandem.stop();
  rmSync(database, { recursive: true });
  renameSync(`${database}.away`, database);
  await tandem.start();
  expect([await present(tandem, sent), existsSync(copies)]).toEqual([[true], true]);
});

test('a file whose record was lost with the database is taken in again, and counts as sent that day', async () => {
  const tandem = await startTandem();
  const file = await upload(tandem, 'Hello');
  await tandem.stop();
  writeFileSync(databaseOf(tandem), 'not a database '.repeat(100));
  await tandem.start();
  await sweepAfter(tandem, 29);
  expect(await tandem.owner.post('attachments/describe', { attachments: [file] })).toEqual({
    attachments: [file],
  });
  await sweepAfter(tandem, 31);
  expect(readdirSync(join(tandem.dataFolder, 'attachments'))).not.toContain(file.id);
});

test("an open conversation keeps what it has sent and what is in its draft, and a closed one's go with its transcript", async () => {
  const { tandem, pane, sent } = await withConversation();
  const [drafted, loose] = [await upload(tandem, 'drafted'), await upload(tandem, 'loose')];
  await tandem.owner.patch(`panes/${pane}/conversation`, { draft_attachments: [drafted] });
  await sweepAfter(tandem, 400);
  expect(await present(tandem, sent, drafted, loose)).toEqual([true, true, false]);
  await tandem.owner.delete(`panes/${pane}`);
  await sweepAfter(tandem, 400);
  expect(await present(tandem, sent, drafted)).toEqual([true, true]);
  await tandem.restart();
  await sweepAfter(tandem, 400);
  expect(await present(tandem, sent, drafted)).toEqual([true, true]);
  tandem.services.kept.sweep(Date.now() + KEPT_MS);
  await sweepAfter(tandem, 400);
  expect(await present(tandem, sent, drafted)).toEqual([false, false]);
});

test('a file that is taken in again still belongs to the conversation that sent it', async () => {
  const { tandem, pane, sent } = await withConversation();
  await expect.poll(() => tandem.rows(`SELECT 1 FROM entries WHERE kind = 'user'`)).toHaveLength(1);
  tandem.services.store.database.run('DELETE FROM attachments');
  await tandem.restart();
  await sweepAfter(tandem, 400);
  expect(await present(tandem, sent)).toEqual([true]);
  expect(tandem.services.store.attachments.panesUsing(sent.id)).toEqual([pane]);
});
