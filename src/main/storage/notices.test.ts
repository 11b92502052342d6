import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TestTandem } from '@test/support/tandem';

test('a warning goes by itself once its cause has been put right', async () => {
  const tandem = new TestTandem({ settings: { 'shell.program': '~/myshell' } });
  const obstacles = ['bin', 'guards'].map((name) => join(tandem.dataFolder, name));
  for (const path of obstacles) writeFileSync(path, '');
  await tandem.start();
  await tandem.agent(await tandem.openPane()).post('ptyshell/create');
  const warnings = () => tandem.services.notices.all.map(({ id }) => id);
  expect(warnings()).toEqual(expect.arrayContaining(['bin', 'shell.program', 'guards.publish']));

  for (const path of obstacles) rmSync(path);
  symlinkSync('/bin/sh', join(tandem.home, 'myshell'));
  await expect.poll(warnings, { timeout: 5000 }).toEqual([]);
});
