import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startTandem } from '@test/support/tandem';
import { checkRuntime } from './runtime';

test('the doctor reads the database, in use or not, and leaves no file behind', async () => {
  const tandem = await startTandem();
  const stored = async () => (await checkRuntime(import.meta.dirname, tandem.dataFolder)).stored;
  expect(await stored()).toMatchObject({ devices: 0 });
  await tandem.stop();
  const before = readdirSync(tandem.dataFolder);
  expect(before).not.toContain('tandem.db-wal');
  expect(await stored()).toMatchObject({ devices: 0 });
  expect(readdirSync(tandem.dataFolder)).toEqual(before);
});
