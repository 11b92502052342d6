// Fills in the project files for a repository that has none, from its lock files, its scripts and its ignored files.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '@shared/json';
import type { Git } from '../git/git';
import { readText } from './read';

/** Each package manager for JavaScript, by its lock file, with its command for installing just what that names. */
const MANAGERS: [lock: string, manager: string, install: string][] = [
  ['pnpm-lock.yaml', 'pnpm', 'install --frozen-lockfile'],
  ['bun.lock', 'bun', 'install --frozen-lockfile'],
  ['bun.lockb', 'bun', 'install --frozen-lockfile'],
  ['.yarnrc.yml', 'yarn', 'install --immutable'],
  ['yarn.lock', 'yarn', 'install --frozen-lockfile'],
  ['package-lock.json', 'npm', 'ci'],
  ['npm-shrinkwrap.json', 'npm', 'ci'],
  // A new lock file would be a change in every worktree.
  ['package.json', 'npm', 'install --no-package-lock'],
];
const OTHERS: [lock: string, install: string, test?: string][] = [
  ['uv.lock', 'uv sync'],
  ['poetry.lock', 'poetry install'],
  ['Pipfile.lock', 'pipenv sync --dev'],
  ['Gemfile.lock', 'bundle install'],
  ['composer.lock', 'composer install'],
  ['mix.lock', 'mix deps.get', 'mix test'],
  ['Cargo.lock', 'cargo fetch', 'cargo test'],
  ['go.sum', 'go mod download', 'go test ./...'],
];
const CHECKS = ['test', 'lint', 'typecheck', 'check'];
/** These servers do not read `PORT`. */
const TAKES_PORT_FLAG = /^(vite|astro dev|ng serve|webpack serve)\b[^&|;]*$/;
const ENV_FILE = /(^|\/)(\.env(\.[^/]+|rc)?|[^/]+\.env)$/;

const Package = z.object({ scripts: z.record(z.string(), z.string()) });

function scriptsOf(folder: string): Record<string, string> {
  try {
    return Package.parse(parseJson(readText(join(folder, 'package.json')).text)).scripts;
  } catch {
    return {};
  }
}

/** `filled` is false if nothing was found to put in it. */
export function proposeProject(folder: string): { text: string; filled: boolean } {
  const has = ([lock]: readonly [string, ...unknown[]]): boolean => existsSync(join(folder, lock));
  const [, manager, install] = MANAGERS.find(has) ?? [];
  const others = OTHERS.filter(has);
  const scripts = scriptsOf(folder);
  const server = ['dev', 'serve', 'start'].find((name) => scripts[name]);
  const flag =
    server && TAKES_PORT_FLAG.test(scripts[server] ?? '')
      ? `${manager === 'npm' ? ' --' : ''} --port $PORT`
      : '';
  const setup = [...(manager ? [`${manager} ${install}`] : []), ...others.map(([, command]) => command)].join(
    ' && ',
  );
  const checks = [
    ...CHECKS.filter((name) => scripts[name] && !scripts[name].includes('no test specified')).map((name) => [
      name,
      `${manager} run ${name}`,
    ]),
    ...others.flatMap(([, , test]) => (test ? [[test.split(' ')[0], test]] : [])),
  ];
  const object = (entries: unknown[][]): string =>
    entries.length === 0
      ? '{}'
      : `{\n${entries.map((entry) => `    ${entry.map((part) => JSON.stringify(part)).join(': ')}`).join(',\n')}\n  }`;
  const text = `{
  // Prepares each new worktree, before its agent starts.
  "setup": ${JSON.stringify(setup)},
  // Started after that. Each must listen on the port in $PORT.
  "services": ${object(server ? [['web', `${manager} run ${server}${flag}`]] : [])},
  // Commands that pass or fail.
  "checks": ${object(checks)}
}
`;
  return { text, filled: setup !== '' };
}

export async function proposeInclude(git: Git, folder: string): Promise<{ text: string; filled: boolean }> {
  const { output } = await git.attempt(folder, [
    'ls-files',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
    '-z',
  ]);
  const names = output.split('\0').filter((name) => ENV_FILE.test(name) && !name.includes('\n'));
  const lines = names.map((name) => `/${name.replaceAll(/[*?[\\]/g, '\\$&')}\n`);
  return {
    text: `# The ignored files that each new worktree gets a copy of.\n${lines.join('')}`,
    filled: lines.length > 0,
  };
}
