// Commits chosen files as they are now, with the repository's hooks. What else is staged stays staged, and a refusal
// leaves the index as it was.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { uniq } from 'es-toolkit';
import type { Review } from '@shared/api/review';
import { listNames } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import { unless } from '@system/errors';
import { operationIn, unmergedIn } from './conflicts';
import { LOOKING } from './diff';
import type { Git } from './git';
import { stageNames, withIndexCopy } from './index-copy';
import { readable } from './raw-names';
import type { Checkout } from './repository';

type Chosen = (name: string) => boolean;

/** A conflict is resolved by editing its markers out. One that has none, as in a binary file, has to be staged. */
async function requireResolved(git: Git, top: string, chosen: Chosen): Promise<void> {
  const open: string[] = [];
  for (const [name, stages] of await unmergedIn(git, top)) {
    const marks = [...LOOKING, 'grep', '--no-index', '-q', '-E', '^(<{7}|>{7})( |$)', '--', name];
    const [ours, theirs] = [stages.get('2'), stages.get('3')];
    const edited =
      chosen(name) &&
      [ours, theirs].every((version) => version?.startsWith('100')) &&
      !ours?.endsWith(` ${(await git.attempt(top, ['hash-object', '--', name])).output}`);
    if (!edited || (await git.attempt(top, marks)).ok) open.push(name);
  }
  if (open.length > 0)
    throw new RequestError(
      409,
      `These files still conflict: ${listNames(open)}. To keep one as it is, stage it with \`git add\`.`,
    );
}

/** Each staged name, with its entry in HEAD as `update-index --index-info` takes it. */
async function stagedIn(git: Git, top: string): Promise<Map<string, string>> {
  const head = await git.attempt(top, ['rev-parse', '--quiet', '--verify', 'HEAD']);
  const from = head.ok ? head.output : await git.run(top, ['hash-object', '-t', 'tree', '--stdin'], '');
  const listing = await git.raw.run(top, [...LOOKING, 'diff-index', '--cached', '-z', '--no-renames', from]);
  return new Map(
    Array.from(listing.matchAll(/:(\d+) \d+ (\w+) [^\0]*\0([^\0]+)\0/g), ([, mode, id, name = '']) => [
      readable(name),
      `${mode} ${id}\t${name}\0`,
    ]),
  );
}

async function unstage(git: Git, top: string, wanted: Chosen): Promise<void> {
  const entries = [...(await stagedIn(git, top))].flatMap(([name, entry]) => (wanted(name) ? entry : []));
  if (entries.length > 0)
    await git.raw.run(top, ['update-index', '--replace', '-z', '--index-info'], entries.join(''));
}

/** The message that git has ready for a merge under way, and the files that are part of it. */
export async function mergeIn(git: Git, { path, gitFolder }: Checkout): Promise<Review['merge']> {
  const text = unless(['ENOENT'], () => readFileSync(join(gitFolder, 'MERGE_MSG'), 'utf8')) ?? '';
  return { message: text.replaceAll(/^#.*/gm, '').trim(), files: [...(await stagedIn(git, path)).keys()] };
}

export async function commitFiles(
  git: Git,
  { path: top, gitFolder }: Checkout,
  files: readonly string[] | 'all',
  message: string,
): Promise<string> {
  const operation = operationIn(gitFolder);
  if (operation && operation !== 'a merge')
    throw new RequestError(
      409,
      `It is in the middle of ${operation}. Finish that in its shell, or ask its agent to.`,
    );
  const wanted = new Set(files === 'all' ? [] : files);
  const chosen: Chosen = (name) => files === 'all' || wanted.has(name);
  await requireResolved(git, top, chosen);
  const listing = [...LOOKING, 'ls-files', '-z', '--modified', '--others', '--exclude-standard'];
  // A name that ends in a slash is another repository.
  const adding = uniq(await git.raw.names(top, listing)).filter(
    (name) => !name.endsWith('/') && chosen(readable(name)),
  );
  const staged = await stagedIn(git, top);

  await withIndexCopy(git, gitFolder, join(gitFolder, `index-${randomUUID()}`), async (copy) => {
    await stageNames(copy, top, adding);
    // Git commits a merge only whole.
    if (!operation) await unstage(copy, top, (name) => !chosen(name));
    if (!operation && (await stagedIn(copy, top)).size === 0)
      throw new RequestError(409, 'None of those files has changes that a commit here can take.');
    const { ok, said } = await copy.attempt(top, ['commit', '--quiet', `--message=${message}`]);
    if (!ok) throw new RequestError(409, `Nothing was committed. ${said || 'A hook refused it.'}`);
  });
  await unstage(git, top, (name) => operation !== undefined || chosen(name) || !staged.has(name));
  await git.attempt(top, ['update-index', '-q', '--refresh']);
  return git.run(top, ['rev-parse', 'HEAD']);
}
