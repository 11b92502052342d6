// How Windows is told to start a program: by one command line, which for a batch file is read by cmd first.
import { RequestError } from '@shared/errors';

export interface Invocation {
  file: string;
  args: readonly string[];
  /** The arguments are already quoted for cmd. */
  verbatim?: boolean;
}

/** Between quotes cmd still acts on these, and nothing escapes them both there and inside the batch file. */
const UNSAFE_IN_BATCH = /["%\r\n]/;

/** As C programs split their command line: backslashes are special only before a quote. */
function quoted(word: string): string {
  return `"${word.replaceAll(/(\\*)"/g, '$1$1\\"').replace(/\\*$/, '$&$&')}"`;
}

/** A batch file, such as npx or VS Code's launcher, is started by cmd. Any other program is left as it is. */
export function throughCmd(invocation: Invocation): Invocation {
  const { file, args } = invocation;
  if (!/\.(bat|cmd)$/i.test(file)) return invocation;
  if ([file, ...args].some((word) => UNSAFE_IN_BATCH.test(word)))
    throw new RequestError(
      409,
      `"${file}" is a batch file, which cannot take a line break, a double quote or a percent sign in an argument.`,
    );
  // A batch file that compares its argument with a word would not know it between quotes.
  const words = [quoted(file), ...args.map((word) => (/^[\w./:@+\\-]+$/.test(word) ? word : quoted(word)))];
  return {
    file: process.env.COMSPEC || 'cmd.exe',
    args: ['/d', '/v:off', '/s', '/c', `"${words.join(' ')}"`],
    verbatim: true,
  };
}

/** What follows the program's name on its command line. */
export function argumentLine({ args, verbatim }: Invocation): string {
  return args.map((word) => (verbatim || /^[^\s"]+$/.test(word) ? word : quoted(word))).join(' ');
}
