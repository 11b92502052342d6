import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeRepository, write } from '@test/support/repository/repository';
import { startTandem } from '@test/support/tandem';

async function filesIn(repository: boolean) {
  const tandem = await startTandem();
  const cwd = join(tandem.home, 'shop');
  if (repository) makeRepository(cwd);
  for (const path of [
    'src/cart.ts',
    'src/deep/Shopping cart.ts',
    'src/checkout/tax.ts',
    'node_modules/cart/a.js',
  ])
    write(cwd, path, '');
  write(cwd, '.gitignore', 'node_modules\n');
  const pane = await tandem.openPane({ view: 'agent', cwd });
  return async (query: string) =>
    (await tandem.owner.get(`panes/${pane}/files?query=${encodeURIComponent(query)}`)).paths;
}

test.each([true, false])(
  'files are found by their names first, and then by letters in order (in a repository: %s)',
  async (repository) => {
    const find = await filesIn(repository);
    expect(await find('CART')).toEqual(['src/cart.ts', 'src/deep/Shopping cart.ts']);
    expect(await find('chktx')).toEqual(['src/checkout/tax.ts']);
    expect((await find('./src/')).slice(0, 3).toSorted()).toEqual([
      'src/cart.ts',
      'src/checkout/',
      'src/deep/',
    ]);
    expect(await find('.*')).toEqual([]);
  },
);
