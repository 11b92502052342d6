// Paths as people and agents write them, and as shells need them typed.
import { isAbsolute, relative, sep } from 'node:path';
import { isPowerShell, programName } from './programs';
import { type System, pathsOf } from './system';

/** A line editor acts on these even between quotes. */
const CONTROL = /[\x00-\x1f\x7f-\x9f]/;
const CONTROLS = new RegExp(CONTROL, 'g');

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

export function resolveDirectory(system: System, text: string): { path: string } | { problem: string } {
  const expanded =
    system.os === 'windows'
      ? withDriveLetter(expandHome(system, text, /^~(?=$|[\\/])/))
      : expandHome(system, text, /^~(?=$|\/)/);
  // On Windows, `\Users` and `C:Users` depend on a current drive or directory.
  const absolute = system.os === 'windows' ? /^([a-z]:[\\/]|[\\/]{2}[^\\/])/i : /^\//;
  if (!absolute.test(expanded)) return { problem: `"${text}" is not an absolute path.` };
  const path = pathsOf(system).resolve(expanded);
  return system.canEnter(path) ? { path } : { problem: whyNotEnterable(system, path, text) };
}

/** `shown` is the path as the person wrote it. */
export function whyNotEnterable(system: System, path: string, shown = path): string {
  if (system.isDirectory(path)) return `You do not have permission to enter "${shown}".`;
  if (system.isFile(path)) return `"${shown}" is a file, not a directory.`;
  return `The directory "${shown}" does not exist.`;
}

/** Text that the named shell reads as the one word `path`, and that has no control characters. */
export function quotePath(system: Pick<System, 'os'>, shellName: string, path: string): string {
  const shell = programName(shellName);
  if (isPowerShell(shell)) return quoteForPowerShell(path);
  if (shell === 'cmd') return quoteForCmd(path);
  // Git Bash and its relatives take `C:/Users`, which needs no quotes.
  const word = system.os === 'windows' ? path.replaceAll('\\', '/') : path;
  if (/^[\w/.][\w/.:@+,-]*$/.test(word)) return word;
  if (shell === 'fish') return quoteForFish(word);
  if (!CONTROL.test(word)) return singleQuote(word);
  if (/^(bash|zsh|m?ksh)$/.test(shell))
    return `$'${word.replace(/['\\]/g, '\\$&').replace(CONTROLS, octal)}'`;
  return quoteWithPrintf(word);
}

/** A command line that the named shell reads as `argv`. */
export function commandLine(system: System, shellName: string, argv: readonly string[]): string {
  const [first = '', ...rest] = argv;
  // A program that has set its title, as npm does, has its whole command line in one word.
  if (rest.every((word) => word === '') && /^\w[\w .:/=@-]*$/.test(first)) return first;
  const words = argv.map((word) => (/^-[\w/.:=,-]*$/.test(word) ? word : quotePath(system, shellName, word)));
  const quotedProgram = words[0] !== first && isPowerShell(programName(shellName));
  return `${quotedProgram ? '& ' : ''}${words.join(' ')}`;
}

/** One word of a POSIX shell script. */
export function singleQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

export function expandHome(system: Pick<System, 'home'>, text: string, tilde = /^~(?=\/)/): string {
  return text.replace(tilde, () => system.home);
}

/** `C:\Users` for the `/c/Users` of Git Bash or the `/cygdrive/c/Users` of Cygwin. Any other path is left as it is. */
export function withDriveLetter(path: string): string {
  const [, drive, rest = ''] = /^(?:\/cygdrive)?\/([a-z])(?:\/(.*))?$/i.exec(path) ?? [];
  return drive ? `${drive.toUpperCase()}:\\${rest.replaceAll('/', '\\')}` : path;
}

function octal(character: string): string {
  return [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
}

function codePoint(character: string): string {
  return character.charCodeAt(0).toString(16).padStart(4, '0');
}

/** Plain sh has no escapes. It drops a newline that ends a substitution, so a path ending in one loses it. */
function quoteWithPrintf(path: string): string {
  const format = path.replace(/[\\%]/g, '$&$&').replace(CONTROLS, octal);
  return `"$(printf -- ${singleQuote(format)})"`;
}

function quoteForFish(path: string): string {
  return `'${path.replace(/['\\]/g, '\\$&').replace(CONTROLS, (control) => `'\\u${codePoint(control)}'`)}'`;
}

/** PowerShell also takes typographic quotation marks for quotes. */
function quoteForPowerShell(path: string): string {
  if (/^([a-z]:\\|\/)[\w\\/.-]*$/i.test(path)) return path;
  if (!CONTROL.test(path)) return `'${path.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
  const escaped = path.replace(/[`$"\u201c-\u201e]/g, '`$&');
  return `"${escaped.replace(CONTROLS, (control) => `$([char]0x${codePoint(control)})`)}"`;
}

/** cmd expands `%NAME%` between quotes too. It cannot spell a control character, so a wildcard stands in. */
function quoteForCmd(path: string): string {
  if (/^[\w:\\.-]+$/.test(path)) return path;
  return `"${path.replace(CONTROLS, '?').replaceAll('"', '?').replaceAll('%', '"^%"')}"`;
}
