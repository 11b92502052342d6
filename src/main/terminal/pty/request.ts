// What to run on a PTY, and why it cannot be run. On Unix node-pty finds that out only in the child, where it
// looks like a program that exited with 1, so the causes are checked beforehand.
import type { Size } from '@shared/size';
import { whyNotEnterable } from '@system/paths';
import { findProgram, searchFolders } from '@system/programs';
import { type System, pathsOf } from '@system/system';

export interface PtyRequest {
  file: string;
  args: readonly string[];
  cwd: string;
  env: Record<string, string>;
  size: Size;
}

/** Its message is one sentence that names the cause, fit to show to the user. */
export class SpawnError extends Error {
  override name = 'SpawnError';
}

/** Linux's MAX_ARG_STRLEN, for one argument or variable with its terminator. */
const LINUX_STRING_BYTES = 128 * 1024;
/** ARG_MAX, for arguments and environment together. Linux's is a quarter of the usual 8 MiB stack. */
const TOTAL_BYTES = { linux: 2 * 1024 * 1024, macos: 1024 * 1024 };
/** The longest command line that CreateProcess takes. */
const WINDOWS_COMMAND_CHARACTERS = 32_766;

/** Gives the program's absolute path, or throws a SpawnError. */
export function checkRequest(system: System, request: PtyRequest): string {
  checkText(system, request);
  if (!system.canEnter(request.cwd)) throw new SpawnError(whyNotEnterable(system, request.cwd));
  const program = findProgram(system, request.file, request.env, request.cwd);
  if (program === undefined) throw new SpawnError(whyNotFound(system, request));
  if (system.os !== 'windows') checkInterpreter(system, program, request);
  return program;
}

function checkText(system: System, { file, args, cwd, env }: PtyRequest): void {
  if (file === '') throw new SpawnError('No program was named.');
  const variables = Object.entries(env).map(([name, value]) => ({
    label: `The environment variable ${name}`,
    text: `${name}=${value}`,
  }));
  const parts = [
    { label: "The program's name", text: file },
    { label: "The directory's name", text: cwd },
    ...args.map((text, index) => ({ label: `Argument ${index + 1} of "${file}"`, text })),
    ...variables,
  ];
  let total = 0;
  for (const { label, text } of parts) {
    if (text.includes('\0')) throw new SpawnError(`${label} contains a NUL character.`);
    const bytes = Buffer.byteLength(text) + 1;
    if (system.os === 'linux' && bytes > LINUX_STRING_BYTES) {
      throw new SpawnError(`${label} is over the system's limit of ${LINUX_STRING_BYTES / 1024} KiB.`);
    }
    total += bytes;
  }
  const tooLong =
    system.os === 'windows'
      ? [file, ...args].join(' ').length > WINDOWS_COMMAND_CHARACTERS
      : total > TOTAL_BYTES[system.os];
  if (tooLong) throw new SpawnError(`The arguments of "${file}" are longer than the system allows.`);
}

function whyNotFound(system: System, { file, env, cwd }: PtyRequest): string {
  const paths = pathsOf(system);
  for (const folder of searchFolders(system, file, env, cwd)) {
    const path = paths.resolve(folder, file);
    if (system.isFile(path)) return `"${path}" is not executable.`;
    if (system.isDirectory(path)) return `"${path}" is a directory, not a program.`;
  }
  return `The program "${file}" was not found${paths.basename(file) === file ? ' on the PATH' : ''}.`;
}

function checkInterpreter(system: System, program: string, { cwd, env }: PtyRequest): void {
  const [, interpreter, argument] =
    /^#![ \t]*([^ \t]+)[ \t]*(.*?)[ \t]*$/s.exec(system.firstLine(program) ?? '') ?? [];
  if (interpreter === undefined) return;
  const missing = (name: string): SpawnError =>
    new SpawnError(
      name.endsWith('\r')
        ? `"${program}" has Windows line endings, so its interpreter was not found.`
        : `"${program}" needs the interpreter "${name}", which was not found.`,
    );
  if (!system.isExecutable(pathsOf(system).resolve(cwd, interpreter))) throw missing(interpreter);
  // Anything but a plain name after `env` is its options, which are left for it to judge.
  if (interpreter.endsWith('/env') && argument && /^\w[\w.+-]*\r?$/.test(argument)) {
    if (findProgram(system, argument, env, cwd) === undefined) throw missing(argument);
  }
}
