// The commits and changed files of a checkout, since its base. Nothing here writes to the repository.
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import type { ChangedFile, GitChanges } from '@shared/api/panels';
import { tolerate } from '@system/errors';
import { UNREACHABLE } from '../files/browse';
import { baseOf, type OwnBase } from './base';
import { conflictsIn, operationIn } from './conflicts';
import { DIFF_INDEX, LOOKING } from './diff';
import type { Git } from './git';
import { checkoutAround } from './repository';

/** Each is a row in the page, and a look at the disk on every refresh. */
export const LISTED_FILES = 500;
/** More than a branch that anyone reviews. */
const LISTED_COMMITS = 100;
/** A first line may be a whole essay. */
const SUBJECT_CHARS = 300;
const CHANGES: Readonly<Record<string, ChangedFile['change']>> = { A: 'added', D: 'deleted', R: 'renamed' };

type Named = Pick<ChangedFile, 'name' | 'former' | 'change' | 'lines'>;

async function commitsSince(
  git: Git,
  top: string,
  base: string,
  head: string,
): Promise<GitChanges['commits']> {
  const format = ['--format=%x00%h%x00%an%x00%s', '--encoding=UTF-8', `--max-count=${LISTED_COMMITS + 1}`];
  const text = await git.run(top, ['rev-list', ...format, `${base}..${head}`, '--']);
  return Array.from(
    text.matchAll(/\0(\w+)\0([^\0]*)\0([^\n]*)/g),
    ([, id = '', author = '', subject = '']) => ({
      id,
      author,
      subject: subject.slice(0, SUBJECT_CHARS),
    }),
  );
}

/** Of files whose lines were not compared, those that still hold their object's bytes. */
async function merelyTouched(git: Git, top: string, objects: Map<string, string>): Promise<Set<string>> {
  const names = [...objects.keys()].slice(0, LISTED_FILES);
  if (names.length === 0) return new Set();
  const input = names.map((name) => `"${name.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`).join('');
  // It fails if one has just gone. The rest then count as changed until the next look.
  const { output } = await git.attempt(top, [...LOOKING, 'hash-object', '--stdin-paths'], input);
  const now = output.split('\n');
  return new Set(names.filter((name, index) => objects.get(name) === now[index]));
}

async function trackedChanges(git: Git, top: string, base: string): Promise<Named[]> {
  const text = await git.run(top, [...DIFF_INDEX, '--raw', '--numstat', '--no-abbrev', '-z', base, '--']);
  const fields = text.split('\0').toReversed();
  const next = (): string => fields.pop() ?? '';
  const records = new Map<string, string[]>();
  while (fields.at(-1)?.startsWith(':')) {
    const record = next().slice(1).split(' ');
    if (record[4]?.startsWith('R')) next();
    records.set(next(), record);
  }
  // The records include files with only a new time stamp. The counts that follow omit those, unless they are binary.
  const files: Named[] = [];
  const doubtful = new Map<string, string>();
  for (let field = next(); field; field = next()) {
    const [, added, removed, inline] = /^(\S+)\t(\S+)\t(.*)$/s.exec(field) ?? [];
    const [former, name] = inline ? [undefined, inline] : [next(), next()];
    const [oldMode, mode, object = '', staged = '', status = ''] = records.get(name) ?? [];
    const lines = added === '-' ? undefined : { added: Number(added), removed: Number(removed) };
    if (!lines && status === 'M' && oldMode === mode && /^0+$/.test(staged)) doubtful.set(name, object);
    files.push({ name, former, change: CHANGES[status.charAt(0)] ?? 'modified', lines });
  }
  const same = await merelyTouched(git, top, doubtful);
  return files.filter(({ name }) => !same.has(name));
}

async function untrackedFiles(git: Git, top: string): Promise<Named[]> {
  const names = await git.names(top, [...LOOKING, 'ls-files', '--others', '--exclude-standard', '-z']);
  return names.map((name) => ({ name, change: 'untracked' }));
}

export async function changesIn(
  git: Git,
  directory: string,
  ownBaseOf: (top: string) => OwnBase = () => undefined,
): Promise<GitChanges> {
  const { path: top, gitFolder } = await checkoutAround(git, directory);
  const origin = await baseOf(git, top, ownBaseOf(top));
  const { base, head } = origin;
  const [commits, tracked, untracked, conflicts] = await Promise.all([
    head && head !== base ? commitsSince(git, top, base, head) : [],
    trackedChanges(git, top, base),
    untrackedFiles(git, top),
    conflictsIn(git, top),
  ]);
  const conflicted = conflicts.map((name): Named => ({ name, change: 'conflicted' }));
  const all = conflicted.concat(
    tracked.filter(({ name }) => !conflicts.includes(name)),
    untracked,
  );
  const files = await Promise.all(
    all.slice(0, LISTED_FILES).map(async (file): Promise<ChangedFile> => {
      const path = join(top, file.name);
      const now = await lstat(path).catch(tolerate(UNREACHABLE));
      const stamp = `${base} ${now?.size} ${now?.mtimeMs} ${now?.ctimeMs}`;
      return { ...file, path, is_file: now?.isFile() ?? false, stamp };
    }),
  );
  return {
    top,
    ...origin,
    operation: operationIn(gitFolder),
    commits: commits.slice(0, LISTED_COMMITS),
    more_commits: commits.length > LISTED_COMMITS,
    files,
    more_files: all.length - files.length,
  };
}
