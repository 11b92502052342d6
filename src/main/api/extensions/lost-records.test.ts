import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { install, route, summaryOf, turn } from '@test/support/extensions/folder';
import { startTandem } from '@test/support/tandem';

test('an installed copy outlasts a start without the database, and is listed as off once that is lost', async () => {
  const tandem = await startTandem();
  await install(tandem, route('/', `({ version: 1 })`));
  await tandem.stop();
  const database = join(tandem.dataFolder, 'tandem.db');
  renameSync(database, `${database}.away`);
  mkdirSync(database);
  await tandem.start();
  await install(tandem, route('/', `({ version: 1 })`));
  await tandem.stop();
  rmSync(database, { recursive: true });
  renameSync(`${database}.away`, database);
  await tandem.start();
  expect(summaryOf(tandem)?.state).toBe('on');

  await tandem.stop();
  rmSync(database);
  await tandem.start();
  expect(summaryOf(tandem)?.state).toBe('off');
  await turn(tandem, true);
  expect(await tandem.owner.get('/api/x/notes')).toEqual({ version: 1 });
});
