// Works out a config's new text, and proves by parsing it that nothing but what is shown is different.
import type { ConfigField } from '@shared/providers/facts';
import type { Config } from './config';
import { compare, entryDiff } from './diff';
import { isSame, isTable, type Path, type Table, Unreadable, valueAt } from './format';

export interface Edit {
  text: string;
  /** Tandem's entry in the old text, and in the new. */
  before: Table | undefined;
  /** Empty if the text is the same. */
  diff: string[];
}

/** These fields make an entry a remote server's, which cannot also have a command. */
const REMOTE_FIELDS = ['url', 'httpUrl'];

/** The command in any folder, as the data folder, a checkout or Windows has it. */
const PROGRAM = /(^|[/\\])tandem(\.js|\.cmd)?$/i;

/** Other products have a server of the same name. An entry with no command at all is a remnant, and nobody's server. */
function isSomebodyElses(entry: Table): boolean {
  if (REMOTE_FIELDS.some((field) => field in entry)) return true;
  const { command, args, env, env_vars } = entry;
  if (typeof command !== 'string') return false;
  const words = Array.isArray(args) ? args.map(String) : [];
  const variables = [...Object.keys(isTable(env) ? env : {}), ...(Array.isArray(env_vars) ? env_vars : [])];
  // Behind `cmd` or `node` it is a path. Behind `npx`, a bare name is some other package.
  const programs = [command, ...words.filter((word) => /[/\\]/.test(word) && !word.startsWith('@'))];
  const startsTandem = programs.some((word) => PROGRAM.test(word)) && (words.at(-1) ?? 'mcp') === 'mcp';
  return !startsTandem && !variables.includes('TANDEM_PANE');
}

function tableAt(root: Table, path: Path): Table | undefined {
  const parent = path.length > 1 ? tableAt(root, path.slice(0, -1)) : root;
  const value = valueAt(parent, path.slice(-1));
  if (value === undefined || isTable(value)) return value;
  throw new Unreadable(`its ${path.join('.')} is not a set of keys and values`);
}

/** A copy with `value` at the path, or for `undefined`, with nothing there. */
function withValue(table: unknown, [key = '', ...rest]: Path, value: unknown): Table {
  const { [key]: old, ...others } = isTable(table) ? table : {};
  const next = rest.length > 0 ? withValue(old, rest, value) : value;
  return next === undefined ? others : { ...others, [key]: next };
}

function verified(
  config: Config,
  old: Table,
  text: string,
  wanted: Table | undefined,
  own: ConfigField[],
): Edit {
  const { format, entry } = config;
  const unsafe = new Unreadable(`${entry.join('.')} is written in a way that Tandem cannot safely change`);
  let root: Table;
  try {
    root = format.parse(text);
  } catch (error) {
    throw error instanceof Unreadable ? unsafe : error;
  }
  const [before, after] = [tableAt(old, entry), tableAt(root, entry)];
  if (!isSame(after, wanted) || !isSame(withValue(root, entry, undefined), withValue(old, entry, undefined)))
    throw unsafe;
  return { text, before, diff: entryDiff(config, own, before, after) };
}

/** `root` is what the new text must parse to. */
function withNeeds({ format, needs }: Config, text: string): { text: string; root: Table; diff: string[] } {
  const root = format.parse(text);
  const old = needs && tableAt(root, needs.table)?.[needs.key];
  if (!needs || old === needs.value) return { text, root, diff: [] };
  const { table, key, value } = needs;
  const outline = (held: unknown): string[] =>
    held === undefined ? format.outline(table, []) : format.outline(table, [[[key], JSON.stringify(held)]]);
  return {
    text: format.set(text, table, [key], value),
    root: withValue(root, [...table, key], value),
    diff: compare(outline(old), outline(value)),
  };
}

export function withTandem(config: Config, original: string): Edit {
  const { format, entry } = config;
  const { text, root, diff } = withNeeds(config, original);
  const present = tableAt(root, entry) ?? {};
  const own = config.fields(present);
  for (const [key] of own) tableAt(root, [...entry, ...key.slice(0, -1)]);
  if (isSomebodyElses(config.inUsualForm(present)))
    throw new Unreadable('it already has another server named tandem, which needs another name');
  const stale = own.filter(([key, value]) => !isSame(valueAt(present, key), value));
  const edited = stale.reduce(
    (result, [key, value]) =>
      value === undefined ? format.remove(result, [...entry, ...key]) : format.set(result, entry, key, value),
    text,
  );
  const wanted = stale.reduce((result, [key, value]) => withValue(result, key, value), present);
  const edit = verified(config, root, edited, wanted, own);
  return { ...edit, diff: [...diff, ...edit.diff] };
}

export function withoutTandem(config: Config, text: string): Edit {
  const root = config.format.parse(text);
  const present = tableAt(root, config.entry);
  if (present && isSomebodyElses(config.inUsualForm(present))) return { text, before: undefined, diff: [] };
  const edited = present ? config.format.remove(text, config.entry) : text;
  return verified(config, root, edited, undefined, config.fields(present ?? {}));
}
