// Names for a new worktree's branch and folder.
import { dropRightWhile } from 'es-toolkit';
import { RequestError } from '@shared/errors';
import type { Git } from '../git/git';

/** Enough to tell tasks apart, and short enough for a pane's header and for Windows' limit on paths. */
const NAME_CHARS = 32;
/** The first idea of a task is within this much of it. */
const HINT_CHARS = 500;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** Words that ask for a task, and are no part of it. */
const ASKING =
  /^(?:(?:hi|hey|ok|okay|now|please|(?:can|could|would|will) you|i(?:d| would)? (?:want|need|like)(?: you)? to|we (?:need to|should)|lets)\b[\s,:]*)+/;
/** Where a task's first idea ends: at a mark between clauses, or at a word that begins another. */
const NEXT_IDEA =
  /[,.;:!?](?=\s|$)|[\n(，。；：！？]|\s(?:[-–—]|and|but|or|then|so|because|since|which|that|when|while|if|unless|where)\s/g;
/** Words that begin a phrase, so that a name can stop before one and never on one. */
const LEADING =
  /^(a|an|the|to|in|on|at|of|for|from|by|with|without|into|as|about|after|before|via|using|is|are|be|it|its|our|my|your|this|all|and|or|not)$/;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu;

/** A short name for a task: its first clause or, if that is too long, as many whole phrases of it as fit. */
export function taskName(task: string): string {
  const plain = task.toLowerCase().replaceAll(/['’]/g, '').trim().replace(ASKING, '');
  // One word, as in "Bug: …", is too little to name anything.
  const end = [...plain.matchAll(NEXT_IDEA)].find(
    ({ index }) => (plain.slice(0, index).match(WORD)?.length ?? 0) > 1,
  );
  const all = plain.slice(0, end?.index).match(WORD) ?? [];
  const words = all.slice(0, slug(plain).split('-').length);
  if (words.length < all.length && !LEADING.test(all[words.length] ?? '')) {
    const phrase = words.findLastIndex((word) => LEADING.test(word));
    const rest = dropRightWhile(words.slice(0, Math.max(0, phrase)), (word) => LEADING.test(word));
    if (rest.length > 1) return slug(rest.join(' '));
  }
  const whole = words.length < all.length ? dropRightWhile(words, (word) => LEADING.test(word)) : words;
  return slug(whole.join(' '));
}

/** The first words of `text`, in any script, as something that is both a branch's name and a folder's. */
export function slug(text: string): string {
  const words = text.toLowerCase().match(WORD) ?? ['agent'];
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
  return firstFree(
    prefix + taskName(hint.slice(0, HINT_CHARS)),
    (name) => clashing(name, branches) !== undefined,
  );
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
