import { expect, test } from 'vitest';
import { pickers } from './pickers';

test('a picker opens at home, and then where the last choice was made, even after a cancel', async () => {
  const answers = [['/work/shop'], [], ['/pictures/a.png', '/pictures/b.png'], []];
  const opened: unknown[] = [];
  const { chooseFolder, chooseFiles } = pickers(async ({ defaultPath }) => {
    opened.push(defaultPath);
    return { filePaths: answers.shift()! };
  }, '/home/me');
  expect([await chooseFolder(), await chooseFolder()]).toEqual(['/work/shop', undefined]);
  expect(await chooseFiles()).toHaveLength(2);
  await chooseFolder();
  expect(opened).toEqual(['/home/me', '/work', '/work', '/pictures']);
});
