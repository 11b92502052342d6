// One file's changes, as hunks. `git diff` rewrites the index even when told to take no optional locks, and obeys
// the user's display settings, so this uses `diff-index`, which does neither.
import { lstat, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { ParsedInput } from '@shared/api';
import type { Excerpt } from '@shared/api/panels';
import { tolerate } from '@system/errors';
import { previewFile, reading, UNREACHABLE, withoutText } from '../files/browse';
import type { Git } from './git';

/** Git does not compare the lines of a larger file, which bounds its time and what it prints. */
export const DIFFED_BYTES = 1024 * 1024;
/** Each is a row in the page. */
export const DIFF_LINES = 2000;
/** For files with few and very long lines. */
const DIFF_CHARS = 200_000;

/** A file system monitor is a program that the repository names, and may be out of date. */
export const LOOKING = ['--literal-pathspecs', '-c', 'core.fsmonitor=false'];
export const DIFF_INDEX = [
  ...LOOKING,
  '-c',
  `core.bigFileThreshold=${DIFFED_BYTES}`,
  'diff-index',
  '--find-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--ignore-submodules=dirty',
];

function bounded(hunks: string, cutAlready = false): Excerpt {
  const text = hunks.slice(0, DIFF_CHARS).split('\n', DIFF_LINES).join('\n');
  return { kind: 'text', text, cut: cutAlready || text.length < hunks.length };
}

async function wholeFile(path: string): Promise<Excerpt> {
  // As git would record it: a link is its target's name, and not the target's contents.
  const link = await reading(path, async () => (await lstat(path)).isSymbolicLink() && readlink(path));
  const file: Excerpt = link ? { kind: 'text', text: link, cut: false } : await previewFile(path);
  if (file.text === '') return file;
  const lines = file.text.replace(/\n$/, '').split('\n');
  return bounded([`@@ -0,0 +1,${lines.length} @@`, ...lines.map((line) => `+${line}`)].join('\n'), file.cut);
}

export async function diffOf(git: Git, file: ParsedInput<'git.diff'>): Promise<Excerpt> {
  const { top, base, name, former } = file;
  const path = join(top, name);
  if (file.untracked) return wholeFile(path);
  const patch = await git.run(top, [...DIFF_INDEX, '--patch', base, '--', name, ...(former ? [former] : [])]);
  if (/(^|\n)Binary files /.test(patch)) {
    const now = await lstat(path).catch(tolerate(UNREACHABLE));
    const before = await git.attempt(top, ['cat-file', '-s', `${base}:${former ?? name}`]);
    return withoutText(Math.max(now?.size ?? 0, Number(before.output)) > DIFFED_BYTES ? 'huge' : 'binary');
  }
  // A file that became a link has two parts, each under its own header.
  const parts = patch.split('\ndiff --git ').flatMap((part) => /\n(@@ .*)/s.exec(part)?.[1] ?? []);
  return bounded(parts.join('\n'));
}
