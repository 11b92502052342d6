// Runs commands synchronously in one `sh` that lasts as long as the test's process. Forking that process for each of
// thousands of gits would cost several times what the gits do.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The shell must not inherit the terminals that are open at its start, which could then never hang up. */
const START = `
  for path in /dev/fd/*; do number=\${path##*/}; ((number > 2)) && eval "exec $number>&-"; done
  mkfifo commands answers
  (cd /; exec sh) <commands >answers &`;
const MARK = randomUUID();
const buffer = Buffer.alloc(64 * 1024);
let pipes: { commands: number; answers: number } | undefined;

const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** Named pipes can be read synchronously. The shell is in the background, so no test counts it among Tandem's children. */
function startShell() {
  const cwd = mkdtempSync(join(tmpdir(), 'tandem-'));
  execFileSync('bash', ['-c', START], { cwd, stdio: 'ignore', env: { PATH: process.env.PATH } });
  const opened = {
    commands: openSync(join(cwd, 'commands'), 'w'),
    answers: openSync(join(cwd, 'answers'), 'r'),
  };
  rmSync(cwd, { recursive: true });
  return opened;
}

/** Gives what the program printed, and throws if it fails. Its environment is `env` and the PATH. */
export function runInKeptShell(argv: string[], env: Record<string, string>): string {
  pipes ??= startShell();
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${quote(value)}`);
  const command = [...assignments, ...argv.map(quote)].join(' ');
  writeFileSync(
    pipes.commands,
    `{ errors=$(${command} </dev/null 2>&1 >&3 3>&-); } 3>&1; printf '${MARK}%s' $? "$errors" END\n`,
  );
  let answer = '';
  while (!answer.endsWith(`${MARK}END`)) {
    const length = readSync(pipes.answers, buffer);
    if (length === 0) throw new Error(`The shell ended while it ran ${argv.join(' ')}.`);
    answer += buffer.toString('latin1', 0, length);
  }
  const [output = '', code, errors] = Buffer.from(answer, 'latin1').toString().split(MARK);
  if (code !== '0') throw new Error(`${argv.join(' ')} ended with code ${code}:\n${errors}`);
  return output;
}
