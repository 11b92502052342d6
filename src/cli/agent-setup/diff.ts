// Shows a change as an outline of Tandem's entry. A diff of the file's own lines would show their neighbours,
// which may be keys, and in a file of one line, everything.
import { diffArrays } from 'diff';
import type { ConfigField } from '@shared/providers/facts';
import type { Config } from './config';
import { isTable, type Path, type Table, valueAt } from './format';

const HIDDEN = '…';

function leaves(table: Table | undefined, base: Path = []): Path[] {
  return Object.entries(table ?? {}).flatMap(([key, value]) =>
    isTable(value) ? leaves(value, [...base, key]) : [[...base, key]],
  );
}

const spell = (value: unknown): string =>
  Array.isArray(value) ? `[${value.map(spell).join(', ')}]` : JSON.stringify(value);

/** Of the values that the user wrote, only the program and the data folder are sure to be no secret. */
function outline(
  { format, entry }: Config,
  own: ConfigField[],
  table: Table | undefined,
  keys: Path[],
): string[] {
  if (!table) return format.outline(entry);
  const fields = keys.flatMap((key) => {
    const value = valueAt(table, key);
    if (value === undefined) return [];
    const shown =
      ['enabled', 'env_vars'].includes(key.join('.')) ||
      (typeof value === 'string' && (key.join() === 'command' || key.at(-1) === 'TANDEM_HOME')) ||
      own.some(([path, wanted]) => path.join() === key.join() && spell(wanted) === spell(value));
    return [[key, shown ? spell(value) : HIDDEN] as const];
  });
  return format.outline(entry, fields);
}

export function entryDiff(config: Config, own: ConfigField[], before?: Table, after?: Table): string[] {
  const all = [...own.map(([key]) => key), ...leaves(before)];
  const unique = [...new Map(all.map((key) => [JSON.stringify(key), key])).values()];
  const keys = [...new Set(unique.map(([first]) => first))].flatMap((name) =>
    unique.filter(([first]) => first === name),
  );
  return compare(outline(config, own, before, keys), outline(config, own, after, keys));
}

/** The lines of a diff, or none if the two lists are the same. */
export function compare(old: string[], wanted: string[]): string[] {
  const lines = diffArrays(old, wanted).flatMap(({ added, removed, value }) =>
    value.map((line) => `${added ? '+' : removed ? '-' : ' '} ${line}`),
  );
  return lines.every((line) => line.startsWith(' ')) ? [] : lines;
}
