import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive } from '@test/support/children';
import { startTandem } from '@test/support/tandem';

test('what a crash left is not ended until the settings that might spare it can be read', async () => {
  const tandem = await startTandem();
  const marker = randomUUID();
  const orphan = spawn('sleep', ['999'], { detached: true, env: { ...process.env, TANDEM_MARK: marker } });
  onTestFinished(() => void orphan.kill());
  tandem.services.store.markers.add(marker, 'local');
  await tandem.stop();
  const path = join(tandem.dataFolder, 'settings.json');
  const sound = readFileSync(path);
  writeFileSync(path, '{ "processes.spare" ["sleep"] }');

  await tandem.start();
  const { notices } = tandem.services;
  await tandem.stop();
  expect(isAlive(orphan.pid!)).toBe(true);
  expect(notices.all).toMatchObject([{ text: expect.stringContaining('processes.spare') }]);

  writeFileSync(path, sound);
  await tandem.start();
  await tandem.stop();
  expect(isAlive(orphan.pid!)).toBe(false);
});
