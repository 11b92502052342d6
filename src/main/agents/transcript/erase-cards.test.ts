import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { filesWith } from '@test/support/history/recorded';
import { startTandem } from '@test/support/tandem';
import { tandemTool } from '../cards/tandem-tools';
import { TranscriptWriter } from './writer';

const SECRET = 'hunter2-xyzzy';

/** An agent pane with an open drawer. Its transcript is written as a provider's reports would write it. */
async function openAgent() {
  const tandem = await startTandem({ settings: { 'agents.acp': { absent: ['no-such-agent'] } } });
  const id = await tandem.openPane({ view: 'agent', provider: 'absent' });
  const { shell_id } = await tandem.owner.post(`panes/${id}/drawer`);
  const pane = tandem.services.panes.get(id);
  const { transcript } = tandem.services.conversations.of(pane);
  return {
    tandem,
    pane,
    transcript,
    writer: new TranscriptWriter(transcript),
    erase: () => tandem.owner.send('POST', `shells/${shell_id}/erase`),
    entries: async () => (await tandem.owner.get(`panes/${id}/transcript`)).entries,
  };
}

const ran = (command: string, result?: string) => ({
  name: 'run',
  ...tandemTool('run', { command }, result)!,
});
const FAILED = ran(`echo ${SECRET}`, `state: done, exit_code: 3\n\n${SECRET}`);

test("erasing a drawer blanks its agent's and subagents' cards, even one that ends later, and no others", async () => {
  const { tandem, pane, transcript, writer, erase, entries } = await openAgent();
  for (let call = 0; call < 50; call++) writer.tool(`call ${call}`, FAILED);
  writer.tool('own', { title: 'Its own tool', output: 'kept' });
  transcript.flush();
  writer.tool('running', ran(`grep ${SECRET}`));
  const scout = tandem.services.subagents.announce(pane, { label: 'Scout' });
  new TranscriptWriter(scout.steps).tool('call', FAILED);
  scout.steps.flush();
  expect(filesWith(tandem, SECRET)).not.toEqual([]);

  expect((await erase()).status).toBe(200);
  expect(filesWith(tandem, SECRET)).toEqual([]);
  writer.tool('running', FAILED);
  writer.tool('later', ran('echo later'));
  const all = await entries();
  expect(JSON.stringify(all)).not.toContain(SECRET);
  expect(all.slice(-4)).toMatchObject([
    { text: expect.stringMatching(/^Erased/), tool: { status: 'failed', exit_code: 3 } },
    { tool: { output: 'kept' } },
    { text: expect.stringMatching(/^Erased/), tool: { status: 'failed' } },
    { text: 'echo later' },
  ]);
});

test('cards that the database refuses to erase are erased once it allows', async () => {
  const { tandem, transcript, writer, erase } = await openAgent();
  for (let call = 0; call < 50; call++) writer.tool(`call ${call}`, FAILED);
  transcript.flush();
  const other = new Sqlite(join(tandem.dataFolder, 'tandem.db')).exec('BEGIN IMMEDIATE');
  expect((await erase()).status).toBe(500);
  other.close();
  await expect.poll(() => filesWith(tandem, SECRET), { timeout: 10_000 }).toEqual([]);
});
