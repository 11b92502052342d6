import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '@test/support/system/scratch';
import { readProcFile } from './proc-file';

test('files of many chunks are read whole, side by side, with characters that straddle two chunks', async () => {
  const folder = scratchFolder();
  const texts = ['漢'.repeat(30_000), '', '字\0'.repeat(9000)];
  for (const [index, text] of texts.entries()) writeFileSync(join(folder, `${index}`), text);
  expect(await Promise.all(texts.map((_, index) => readProcFile(join(folder, `${index}`))))).toEqual(texts);
});
