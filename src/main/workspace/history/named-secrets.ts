// Finds the secrets in a command that are known by where they stand, whatever they look like: a password that a person
// made up has no shape. The publish guard does not use these, since source code is full of such names.

export type Range = [from: number, to: number];

/** How a secret's name ends. `TOKEN_FILE`, `max_tokens`, `bypass` and `PWD` do not end so. */
const NAME =
  '(?:password|passwd|passphrase|secret|token|sshpass|(?<![a-z])pass|_pwd|_auth|(?:api|auth|access|secret|private|master|encryption)[_-]?key(?:_base)?)';
/** Some words of the same command. */
const ARGUMENTS = String.raw`[^\n;|]{0,500}?`;

/** Each matches what comes just before a secret. */
const LEADS = [
  // A variable, an option, or a field of a URL or a connection string; in PowerShell, with spaces.
  new RegExp(String.raw`${NAME}=(?!=)|\$env:\w{0,60}${NAME} = `, 'gi'),
  new RegExp(String.raw`(?<!\S)--(?!no-|ask-)[\w-]{0,40}${NAME} +(?!-)`, 'gi'),
  // A line of YAML, TOML or INI.
  new RegExp(String.raw`^[ \t-]{0,40}[\w.-]{0,60}${NAME}(?:: | {1,40}= )(?=\S+ *$)`, 'gim'),
  // A field of JSON, or a header.
  new RegExp(String.raw`${NAME}\\?["']: ?(?=\\?["'])|["'][\w-]{0,40}${NAME}: (?![ "'])`, 'gi'),
  /\bauthorization\\?["']?: ?(?:\\?["'])?(?:(?:bearer|basic|token) )?/gi,
  new RegExp(String.raw`\bcurl\b${ARGUMENTS} (?:-u|--user)[ =]?["']?[^\s:"']{0,200}:`, 'g'),
  new RegExp(String.raw`\b(?:mysql|mariadb)[\w-]{0,10}(?= )${ARGUMENTS} -p(?=\S)|\bsshpass -p ?`, 'g'),
  new RegExp(String.raw`\b(?:docker|podman) login\b${ARGUMENTS} -p |\bredis-cli\b${ARGUMENTS} -a `, 'g'),
];
const URL_PASSWORD = /:\/\/[^\s:/@]{0,200}:([^\s/"']{1,500})@/dg;

const QUOTED = String.raw`'[^']*'|"(?:\\.|[^"\\])*"`;
const STRINGS = new RegExp(String.raw`\\.|${QUOTED}`, 'gs');
const SHELL_WORD = new RegExp(String.raw`^(?:${QUOTED}|\\.|[^\s'"\\;&|<>()])+`, 's');
/** Inside a shell's string, where a value may have quotes of its own. */
const FIELD = new RegExp(String.raw`^(?:\\".*?\\"|${QUOTED}|[^\s'"\\;&]+)`, 's');
const OWN_QUOTES = /^(\\?["'])(.*)\1$/s;
/** These name where a secret is, or are no secret. */
const HARMLESS = /^(?:\$(?:\w+|\{\w+\}|env:\w+|\(.*|)|`.*|true|false|)$/is;

/** The value that starts at `from`, without its quotes. `string` is the shell's string that it lies in, if any. */
function valueAt(text: string, from: number, string: Range | undefined): Range | undefined {
  const [word = ''] = string
    ? (FIELD.exec(text.slice(from, string[1] - 1)) ?? [])
    : (SHELL_WORD.exec(text.slice(from)) ?? []);
  const [, quote = '', value = word] = OWN_QUOTES.exec(word) ?? [];
  const literal = !string && quote === "'" && value !== '';
  if (!literal && HARMLESS.test(value)) return undefined;
  return [from + quote.length, from + quote.length + value.length];
}

export function namedSecrets(text: string): Range[] {
  const strings = [...text.matchAll(STRINGS)].map(({ 0: { length }, index }): Range => [
    index,
    index + length,
  ]);
  const ranges: Range[] = [];
  for (const lead of LEADS) {
    let [end, next] = [0, 0];
    for (const { 0: before, index } of text.matchAll(lead)) {
      const from = index + before.length;
      if (from < end) continue;
      while ((strings[next]?.[1] ?? Infinity) <= from) next++;
      const string = strings[next];
      const range = valueAt(text, from, string && string[0] < from ? string : undefined);
      if (range) ranges.push(range);
      end = range?.[1] ?? end;
    }
  }
  for (const { 1: password = '', indices } of text.matchAll(URL_PASSWORD))
    if (indices?.[1] && !HARMLESS.test(password)) ranges.push(indices[1]);
  return ranges;
}
