import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROMPT, startTandem } from '@test/support/tandem';

test('the tandem command does not rename its pane, so the question that it causes names that pane', async () => {
  const tandem = await startTandem();
  // It stands in for the built command, and is started by the real launcher.
  const main = join(tandem.options.build, 'main');
  mkdirSync(main, { recursive: true });
  writeFileSync(join(main, 'cli.js'), `console.log('wait' + 'ing'); process.stdin.resume();`);
  const id = await tandem.openPane();
  await tandem.shows(id, PROMPT);
  await tandem.type(id, 'tandem ls\r');
  await tandem.shows(id, 'waiting');
  const pane = tandem.services.panes.get(id);
  await tandem.services.tracker.refresh(pane);
  const listing = tandem.agent(id).send('GET', 'panes');
  await expect.poll(() => tandem.services.approvals.of(pane)[0]?.summary).toContain('“bash”');
  expect(tandem.services.tracker.foregroundOf(pane)?.name).toBe('tandem');
  await tandem.owner.patch(`panes/${id}`, { teammate: true });
  await listing;
});
