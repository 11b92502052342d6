import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMENT_LINES } from '@shared/api/review';
import { startProject } from '@test/support/repository/project';
import { git, write } from '@test/support/repository/repository';
import { COMMENTS_KEPT } from './comments';

async function startComments() {
  const { tandem, repository } = await startProject({});
  const pane = await tandem.openPane({ cwd: repository });
  write(repository, 'notes', 'one\ntwo\nthree\n');
  return {
    tandem,
    repository,
    pane,
    add: (fields: object = {}) =>
      tandem.owner.post(`panes/${pane}/comments`, { file: 'notes', line: 2, text: 'Why?', ...fields }),
    list: async () => (await tandem.owner.get(`panes/${pane}/comments`)).comments,
  };
}

test('a comment in a plain checkout follows its lines across a restart, goes out of date, and comes back', async () => {
  const { tandem, repository, add, list } = await startComments();
  await add({ end_line: 3 });
  write(repository, 'notes', 'zero\none\ntwo\nthree\n');
  await tandem.restart();
  expect(await list()).toMatchObject([{ line: 3, end_line: 4, state: 'draft', quote: ['two', 'three'] }]);
  write(repository, 'notes', 'one\n');
  expect(await list()).toMatchObject([{ state: 'outdated', quote: ['two', 'three'] }]);
  write(repository, 'notes', 'two\nthree\n');
  expect(await list()).toMatchObject([{ line: 1, state: 'draft' }]);
});

test('a repeated call adds nothing, and with no agent nothing is typed into the shell', async () => {
  const { tandem, pane, add, list } = await startComments();
  expect(await add({ comment: 'a' })).toEqual(await add({ comment: 'a' }));
  await expect(tandem.owner.post(`panes/${pane}/comments/send`)).rejects.toThrow('No agent');
  expect(await list()).toMatchObject([{ state: 'draft' }]);
  expect(await tandem.shows(pane, '$')).toBe('$');
});

test('a comment that cannot be placed, or one too many, is refused with the cause', async () => {
  const { tandem, repository, pane, add, list } = await startComments();
  write(repository, 'long', 'line\n'.repeat(COMMENT_LINES + 1));
  await expect(add({ line: 4 })).rejects.toThrow('has 3 lines');
  await expect(add({ end_line: 1 })).rejects.toThrow('must not be before line');
  await expect(add({ file: 'missing' })).rejects.toThrow('is not a text file');
  await expect(add({ text: ' ' })).rejects.toThrow('must not be empty');
  await expect(add({ file: 'long', line: 1, end_line: COMMENT_LINES + 1 })).rejects.toThrow(
    '500 lines at most',
  );
  const first = await add({ file: 'long', end_line: COMMENT_LINES + 1 });
  await Promise.all(Array.from({ length: COMMENTS_KEPT - 1 }, () => add()));
  await expect(add()).rejects.toThrow('send or delete some first');
  await tandem.owner.patch(`panes/${pane}/comments/${first.id}`, { resolved: true });
  await add();
  expect((await list()).filter(({ file }) => file === 'notes')).toHaveLength(COMMENTS_KEPT);
});

test('a comment follows its file to a new name', async () => {
  const { tandem, repository, pane, add } = await startComments();
  await add();
  await add({ file: 'src/app.js', line: 1 });
  git(repository, 'mv', 'src/app.js', 'src/main.js');
  renameSync(join(repository, 'notes'), join(repository, 'NOTES.md'));
  expect((await tandem.owner.get(`panes/${pane}/review`)).comments).toMatchObject([
    { file: 'NOTES.md', line: 2, state: 'draft' },
    { file: 'src/main.js', line: 1, state: 'draft' },
  ]);
});
