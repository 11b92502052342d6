// A project's commands, in the form in which the person allows them.
import { hash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { MIB } from '@shared/limits';
import { panesOfLayout } from '@shared/project';
import { unlessRefused } from '@system/errors';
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
const WORDS = /"([^"]*)"|'([^']*)'|([^\s"';&|<>()]+)/g;
/** A larger file is no script, and is known by its size and time. */
const SCRIPT_BYTES = MIB;

function scriptsIn(
  text: string,
  kind: ProjectCommand['kind'],
  folder: string,
  repository: string,
): [name: string, content: string][] {
  const words = new Set(Array.from(text.matchAll(WORDS), ([, ...forms]) => forms.join('')));
  return [...words].flatMap((word): [string, string][] => {
    const inMain = /^\$\{?TANDEM_ROOT\}?\//.exec(word)?.[0];
    const [top, name] = inMain ? [repository, word.slice(inMain.length)] : [folder, word];
    const path = resolve(top, name);
    const stats = relative(top, path).startsWith('..') ? undefined : unlessRefused(() => statSync(path));
    if (!stats?.isFile()) return [];
    const isScript = PROGRAM.test(name)
      ? kind === 'setup' || kind === 'teardown'
      : SHELL_SCRIPT.test(name) || (stats.mode & 0o100) !== 0;
    // What the set-up installs is not there yet when the person is asked.
    if (!isScript || /(^|\/)(node_modules|\.?venv|vendor|target|build|dist)\//.test(name)) return [];
    const content =
      stats.size > SCRIPT_BYTES
        ? `${stats.size} ${stats.mtimeMs}`
        : unlessRefused(() => readFileSync(path, 'latin1'));
    return [[name.replace(/^\.\//, ''), content ?? '']];
  });
}

/** `folder` is the checkout in which they would run, and `repository` its main checkout. */
export function commandsOf(project: Project, folder: string, repository: string): ProjectCommand[] {
  const command = (
    kind: ProjectCommand['kind'],
    text: string | undefined,
    name?: string,
    cwd = '',
  ): ProjectCommand[] => {
    if (!text) return [];
    const scripts = scriptsIn(text, kind, resolve(folder, cwd), repository);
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
