// A project's commands, in the form in which the person allows them.
import { hash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { MIB } from '@shared/limits';
import { panesOfLayout } from '@shared/project';
import { unlessRefused } from '@system/errors';
import { isWithin } from '@system/paths';
import type { Project } from './read';

export interface ProjectCommand {
  kind: 'setup' | 'teardown' | 'service' | 'check' | 'layout';
  /** Of a service or a check. */
  name?: string | undefined;
  text: string;
  /** The repository's scripts that it names. Their content counts as part of the command. */
  scripts: string[];
  /** It differs for another repository, kind, text or script. */
  digest: string;
}

const SHELL_SCRIPT = /\.(sh|bash|zsh|fish|ps1|cmd|bat)$/i;
/** For a service or a check, such a file is the very code that an agent is there to change. */
const PROGRAM = /\.([cm]?[jt]s|py|rb|pl|php)$/i;
const WORDS = /(?:"[^"]*"|'[^']*'|[^\s"';&|<>()])+/g;
/** What a package manager installs changes with the lock file, and is no script of the repository's. */
const INSTALLED = /(^|[\\/])(node_modules|\.?venv)[\\/]/;
/** A larger file is no script. */
const SCRIPT_BYTES = MIB;

/** The words of a command without their quotes, and those of any command that is quoted within it. */
function wordsOf(text: string): string[] {
  const words = text.replaceAll(/\$PWD\b|\$\{PWD\}|\$\(pwd\)/g, '.').match(WORDS) ?? [];
  return words.flatMap((quoted) => {
    const word = quoted.replaceAll(/"([^"]*)"|'([^']*)'/g, '$1$2');
    return word !== quoted && /\s/.test(word) ? [word, ...wordsOf(word)] : word;
  });
}

function scriptAt(path: string, kind: ProjectCommand['kind']): string | undefined {
  const stats = unlessRefused(() => statSync(path));
  if (!stats?.isFile() || stats.size > SCRIPT_BYTES) return undefined;
  const isScript = PROGRAM.test(path)
    ? kind === 'setup' || kind === 'teardown'
    : SHELL_SCRIPT.test(path) || (stats.mode & 0o100) !== 0;
  const content = isScript ? unlessRefused(() => readFileSync(path, 'latin1')) : undefined;
  // A compiled program changes with every build.
  return SHELL_SCRIPT.test(path) || !content?.includes('\0') ? content : undefined;
}

function scriptsIn(
  text: string,
  kind: ProjectCommand['kind'],
  folder: string,
  repository: string,
): [name: string, content: string][] {
  const words = wordsOf(text).map((word) => word.replace(/^\$\{?TANDEM_ROOT\}?(?=\/|$)/, () => repository));
  const folders = [folder];
  const scripts = new Map<string, string>();
  for (const [index, word] of words.entries()) {
    const paths = folders.map((from) => resolve(from, word));
    if (/^(cd|pushd)$/.test(words[index - 1] ?? ''))
      folders.push(...new Set([paths[0] ?? '', paths.at(-1) ?? '']));
    for (const path of paths) {
      const top = [folder, repository].find((checkout) => isWithin(checkout, path));
      const name = top && `${top === folder ? '' : '$TANDEM_ROOT/'}${relative(top, path)}`;
      const content = name && !INSTALLED.test(name) ? scriptAt(path, kind) : undefined;
      if (name && content !== undefined) scripts.set(name, content);
    }
  }
  return [...scripts];
}

/**
 * `folder` is the checkout in which they would run, and `repository` its main checkout. Only the scripts that
 * `counts` are looked at.
 */
export function commandsOf(
  project: Project,
  folder: string,
  repository: string,
  counts = (_script: string): boolean => true,
): ProjectCommand[] {
  const command = (
    kind: ProjectCommand['kind'],
    text: string | undefined,
    name?: string,
    cwd = '',
  ): ProjectCommand[] => {
    if (!text) return [];
    const scripts = scriptsIn(text, kind, resolve(folder, cwd), repository).filter(([script]) =>
      counts(script),
    );
    const digest = hash('sha256', JSON.stringify([repository, kind, text, cwd, scripts]));
    return [{ kind, name, text, scripts: scripts.map(([script]) => script), digest }];
  };
  return [
    ...command('setup', project.setup),
    ...project.services.flatMap(([name, text]) => command('service', text, name)),
    ...project.checks.flatMap(([name, text]) => command('check', text, name)),
    ...command('teardown', project.teardown),
    ...panesOfLayout(project.layout).flatMap(({ run, cwd }) => command('layout', run, undefined, cwd)),
  ];
}
