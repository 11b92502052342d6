// Commits chosen files as they are now, with the repository's hooks. What else is staged stays staged.
import { listNames } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import { conflictsIn, operationIn } from './conflicts';
import type { Git } from './git';
import type { Checkout } from './repository';

const FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul'];
/** Not `--literal-pathspecs`, which hooks would inherit. */
const pathspecs = (names: readonly string[]): string =>
  names.map((name) => `:(top,literal)${name}\0`).join('');

async function requireResolved(git: Git, top: string, chosen: ReadonlySet<string>): Promise<void> {
  const open: string[] = [];
  for (const name of await conflictsIn(git, top)) {
    const marked = await git.attempt(top, [
      '--literal-pathspecs',
      'grep',
      '--no-index',
      '-q',
      '-E',
      '^(<{7}|>{7})( |$)',
      '--',
      name,
    ]);
    if (marked.ok || !chosen.has(name)) open.push(name);
  }
  if (open.length > 0) throw new RequestError(409, `These files still conflict: ${listNames(open)}.`);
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
  const status = await git.names(top, [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=all',
  ]);
  // A name that ends in a slash is another repository.
  const changed = status.map((line) => line.slice('?? '.length)).filter((name) => !name.endsWith('/'));
  const wanted = new Set(files === 'all' ? changed : files);
  const names = changed.filter((name) => wanted.has(name));
  if (names.length === 0 && !operation)
    throw new RequestError(409, 'None of those files has changes to commit.');
  const chosen = new Set(names);
  await requireResolved(git, top, chosen);
  const unstaged = ['ls-files', '-z', '--others', '--exclude-standard', ...(operation ? ['--modified'] : [])];
  const adding = (await git.names(top, unstaged)).filter((name) => chosen.has(name));
  if (adding.length > 0)
    await git.run(top, ['add', operation ? '--all' : '--intent-to-add', ...FROM_INPUT], pathspecs(adding));
  // Git commits a merge only whole.
  const { ok, said } = await (operation
    ? git.attempt(top, ['commit', '--quiet', `--message=${message}`])
    : git.attempt(
        top,
        ['commit', '--quiet', '--only', `--message=${message}`, ...FROM_INPUT],
        pathspecs(names),
      ));
  if (ok) return git.run(top, ['rev-parse', 'HEAD']);
  if (adding.length > 0 && !operation)
    await git.attempt(top, ['rm', '--cached', '--quiet', ...FROM_INPUT], pathspecs(adding));
  throw new RequestError(409, `Nothing was committed. ${said || 'A hook refused it.'}`);
}
