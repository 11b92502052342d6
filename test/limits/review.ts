// Limits on what a review shows.
import { range } from 'es-toolkit';
import { checkoutAround } from '@main/repository/git/repository';
import { contentOf } from '@main/repository/review/content';
import { Snapshots } from '@main/repository/review/snapshots';
import { git, makeRepository } from '../support/repository/repository';
import { scratchFolder } from '../support/system/scratch';
import { crowding, fileOf } from './files';
import type { Probes } from './probe';
import { plainGit } from './projects';

async function reviewed() {
  const [top, tool] = [makeRepository(scratchFolder()), plainGit()];
  const snapshots = new Snapshots(tool, await checkoutAround(tool, top), scratchFolder(), false);
  await snapshots.prepare();
  return { top, snapshots };
}

export const REVIEW: Probes = {
  async 'Files listed in a review'() {
    const { top, snapshots } = await reviewed();
    const blob = git(top, 'rev-parse', 'HEAD:src/app.js');
    const treeOf = (files: number) =>
      snapshots.git.run(
        top,
        ['mktree'],
        range(files)
          .map((index) => `100644 blob ${blob}\t${index}\n`)
          .join(''),
      );
    return async (amount) =>
      (await snapshots.compare(await treeOf(0), await treeOf(amount))).more_files === 0;
  },
  async 'Untracked files in a review'() {
    const { top, snapshots } = await reviewed();
    return crowding(top, async () => (await snapshots.take()).note === undefined);
  },
  async 'An image that a review shows'() {
    const { top, snapshots } = await reviewed();
    return async (amount) => {
      fileOf(amount, top, 'shot.png');
      const [file] = (await snapshots.compare('HEAD', (await snapshots.take()).tree)).files;
      return (await contentOf(snapshots, file!.name, file!.after!)).kind === 'image';
    };
  },
};
