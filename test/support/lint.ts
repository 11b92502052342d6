// Runs the project's own linter, with its own rules, on files that a test plants in a folder of their own.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from './system/scratch';

const ROOT = join(import.meta.dirname, '../..');

/** Gives each line that was refused, as `path: line`, with the rules that refused it. */
export function lint(files: Record<string, string[]>): Record<string, string[]> {
  const project = scratchFolder();
  copyFileSync(join(ROOT, '.oxlintrc.json'), join(project, '.oxlintrc.json'));
  symlinkSync(join(ROOT, 'scripts'), join(project, 'scripts'), 'junction');
  for (const [path, lines] of Object.entries(files)) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), lines.join('\n'));
  }
  const linter = [join(ROOT, 'node_modules/oxlint/bin/oxlint'), '--format=json', ...Object.keys(files)];
  // The linter's plug-ins need plain Node, and the tests run on Electron's.
  const { stdout } = spawnSync('node', linter, { cwd: project, encoding: 'utf8' });
  const refused: Record<string, string[]> = {};
  for (const { filename, code, labels } of JSON.parse(stdout).diagnostics)
    (refused[`${filename}: ${files[filename]![labels[0].span.line - 1]}`] ??= []).push(code);
  return refused;
}
