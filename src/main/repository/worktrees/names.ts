// Names for a new worktree's branch and folder.
import { RequestError } from '@shared/errors';
import type { Git } from '../git/git';

/** Enough to tell tasks apart, and short enough for a pane's header and for Windows' limit on paths. */
const NAME_CHARS = 32;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** The first words of `text`, in any script, as something that is both a branch's name and a folder's. */
export function slug(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? ['agent'];
  let name = Array.from(words[0]).slice(0, NAME_CHARS).join('');
  for (const word of words.slice(1)) {
    if (name.length + 1 + word.length > NAME_CHARS) break;
    name += `-${word}`;
  }
  return WINDOWS_DEVICE.test(name) ? `${name}-work` : name;
}

/** `name`, or else the first of `name-2`, `name-3` and so on that is free. */
export function firstFree(name: string, taken: (candidate: string) => boolean): string {
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? name : `${name}-${number}`;
    if (!taken(candidate)) return candidate;
  }
}

/** Branches are files, so `a` and `a/b` cannot both exist; nor can `a` and `A` on many disks. */
function clashing(name: string, branches: readonly string[]): string | undefined {
  const wanted = `${name.toLowerCase()}/`;
  return branches.find((branch) => {
    const existing = `${branch.toLowerCase()}/`;
    return existing.startsWith(wanted) || wanted.startsWith(existing);
  });
}

export function inventBranch(hint: string, branches: readonly string[]): string {
  const prefix = branches.some((branch) => branch.toLowerCase() === 'tandem') ? 'tandem-' : 'tandem/';
  return firstFree(prefix + slug(hint), (name) => clashing(name, branches) !== undefined);
}

export async function checkBranch(
  git: Git,
  directory: string,
  name: string,
  branches: readonly string[],
): Promise<void> {
  const misleading = /^(-|refs\/|(HEAD|@)$)/.test(name);
  if (misleading || !(await git.attempt(directory, ['check-ref-format', `refs/heads/${name}`])).ok)
    throw new RequestError(400, `branch: "${name}" is not a valid name in git.`);
  if (branches.includes(name)) throw new RequestError(409, `branch: "${name}" already exists.`);
  const other = clashing(name, branches);
  if (other) throw new RequestError(409, `branch: "${name}" cannot exist beside the branch "${other}".`);
}
