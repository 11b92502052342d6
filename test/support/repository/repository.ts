// Real repositories for tests. Playwright tests share it, so it imports nothing of Vitest's.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { runInKeptShell } from './kept-shell.ts';

const SETTINGS = [
  'user.name=Test',
  'user.email=test@example.com',
  'protocol.file.allow=always',
  // Otherwise each commit starts a second git.
  'maintenance.auto=false',
];

/** A `.gitconfig` with which Tandem can commit. */
export const IDENTITY = '[user]\nname = Test\nemail = test@example.com\n';

/** Runs git with none of the machine's own config. */
export function git(directory: string, ...args: string[]): string {
  const argv = ['git', '-C', resolve(directory), ...SETTINGS.flatMap((setting) => ['-c', setting]), ...args];
  return runInKeptShell(argv, { GIT_CONFIG_NOSYSTEM: '1' }).trim();
}

export function write(directory: string, name: string, text = 'text\n'): void {
  mkdirSync(dirname(join(directory, name)), { recursive: true });
  writeFileSync(join(directory, name), text);
}

export function commit(directory: string, name: string, text?: string): void {
  write(directory, name, text);
  git(directory, 'add', '--all');
  git(directory, 'commit', '-m', `Write ${name}`);
}

/** One commit on `main`, with `src/app.js` and a `.gitignore` for `.env` and `node_modules`. */
export function makeRepository(path: string): string {
  write(path, '.gitignore', '.env\nnode_modules/\n');
  git(path, 'init', '--template=', '-b', 'main');
  commit(path, 'src/app.js');
  return path;
}

/** All that a discard must keep of a checkout: its branch, its index, and every file outside `node_modules`. */
export function everythingIn(path: string) {
  const files = readdirSync(path, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.includes('node_modules'))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
  return {
    status: git(path, 'status', '--porcelain=v2', '--branch'),
    staged: git(path, 'diff', '--cached'),
    files: files.map((file) => [file, readFileSync(file, 'latin1')]),
  };
}
