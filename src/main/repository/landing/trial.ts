// Works out what a landing would make of its base, in a scratch checkout, so that a conflict changes nothing.
import type { How } from '@shared/api/landing';
import type { Worktree } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import { conflictsIn } from '../git/conflicts';
import type { Git } from '../git/git';
import { withScratch } from './scratch';
import { isAncestor, type Target } from './target';

export interface LandingRequest extends Target {
  worktree: Worktree;
  how: How;
  commonFolder: string;
  /** Where a scratch checkout can be made. */
  scratch: string;
}

/** What the base would become. Only a rebase needs the commit. */
export interface Outcome {
  tree: string;
  commit?: string;
}

export async function tryOut(
  git: Git,
  { how, base, tip, landedTip, commonFolder, scratch: path }: LandingRequest,
  settings: readonly string[],
): Promise<Outcome | { conflicts: string[] }> {
  const outcomeAt = async (folder: string, name: string): Promise<Outcome> => {
    const [tree = '', commit] = (await git.run(folder, ['rev-parse', `${name}^{tree}`, name])).split('\n');
    return { tree, commit };
  };
  if (await isAncestor(git, commonFolder, base, tip)) return outcomeAt(commonFolder, tip);
  const rebasing = how === 'rebase';
  return withScratch(git, { commonFolder, path, head: rebasing ? tip : base, files: rebasing }, async () => {
    // They may name a file's way of merging.
    const attributes = await git.raw.run(path, ['ls-files', '-z', '--', ':(glob)**/.gitattributes']);
    if (!rebasing && attributes)
      await git.raw.run(path, ['checkout-index', '-u', '-z', '--stdin'], attributes);
    const merging = ['merge', '--quiet', '--no-commit', '--no-ff', tip];
    const step = {
      merge: merging,
      squash: landedTip ? ['merge-recursive', landedTip, '--', 'HEAD', tip] : merging,
      rebase: ['rebase', '--quiet', '--onto', base, landedTip ?? base],
    }[how];
    const { ok, said } = await git.attempt(path, [...settings, ...step]);
    const conflicts = ok ? [] : await conflictsIn(git, path);
    if (conflicts.length > 0) return { conflicts };
    if (!ok) throw new RequestError(409, `Git refused it. ${said}`);
    return rebasing ? outcomeAt(path, 'HEAD') : { tree: await git.run(path, ['write-tree']) };
  });
}
