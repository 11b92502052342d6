// On a Mac, /tmp is a link to /private/tmp, and a name can be spelt in any case.
import { globSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shortPath } from '@main/agents/cards/wording';
import { startProject } from '@test/support/repository/project';
import { scratchFolder } from '@test/support/system/scratch';

function linkTo(folder: string): string {
  const link = join(scratchFolder(), 'link');
  symlinkSync(folder, link);
  return link;
}

test('a pane that names a worktree through a link is in that worktree', async () => {
  const { tandem, open } = await startProject({});
  const { id } = await open();
  const { members, panes, worktreeRecords } = tandem.services;
  const worktree = worktreeRecords.get(id);
  const pane = panes.get(await tandem.openPane({ cwd: linkTo(worktree.path) }));
  expect(pane.record.cwd).not.toBe(worktree.path);
  expect(members.of(worktree)).toContain(pane);
});

test('a file that an agent names by its real path is shown as inside its folder', () => {
  const folder = scratchFolder();
  expect(shortPath(join(folder, 'src/a.ts'), linkTo(folder))).toBe('src/a.ts');
  expect(shortPath('/etc/hosts', linkTo(folder))).toBe('/etc/hosts');
});

// No disk here ignores case, so this can only check which function is asked.
test('paths are resolved by the system, since Node’s own realpathSync leaves their case as it was typed', () => {
  const files = globSync(join(import.meta.dirname, '../../src/{main,cli}/**/*.ts'));
  const own = files.filter(
    (file) => !file.endsWith('.test.ts') && readFileSync(file, 'utf8').includes('realpathSync('),
  );
  expect(own).toEqual([]);
});
