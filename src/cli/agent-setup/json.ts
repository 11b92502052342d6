// Edits to JSON, with or without comments.
import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { removeKey, setKey } from '@shared/jsonc/edit';
import { lineAt } from '@shared/jsonc/syntax';
import { type Format, isTable, Unreadable } from './format';

export function jsonFormat({ comments }: { comments: boolean }): Format {
  return {
    parse(text) {
      const errors: ParseError[] = [];
      const root: unknown = parse(text, errors, { disallowComments: !comments, allowEmptyContent: true });
      const [first] = errors;
      if (first) {
        const line = lineAt(text, Math.min(first.offset, text.trimEnd().length));
        const why = printParseErrorCode(first.error).replaceAll(/\B[A-Z]/g, ' $&');
        throw new Unreadable(`line ${line} is not valid JSON (${why.toLowerCase()})`);
      }
      if (root === undefined) return {};
      if (!isTable(root)) throw new Unreadable('its settings are not inside { }');
      return root;
    },

    set: (text, table, key, value) => setKey(text, key.at(-1) ?? '', value, [...table, ...key.slice(0, -1)]),

    remove: (text, path) => removeKey(text, path.at(-1) ?? '', path.slice(0, -1)),

    outline(table, fields) {
      const lines: string[] = [];
      const open: string[] = [];
      const add = (line: string): void => void lines.push('  '.repeat(open.length) + line);
      const moveTo = (path: readonly string[]): void => {
        while (open.some((key, index) => key !== path[index])) {
          open.pop();
          add('}');
        }
        for (const key of path.slice(open.length)) {
          add(`${JSON.stringify(key)}: {`);
          open.push(key);
        }
      };
      moveTo(fields ? table : table.slice(0, -1));
      for (const [key, value] of fields ?? []) {
        moveTo([...table, ...key.slice(0, -1)]);
        add(`${JSON.stringify(key.at(-1))}: ${value}`);
      }
      moveTo([]);
      const isLast = (index: number): boolean => (lines[index + 1] ?? '}').trim() === '}';
      return lines.map((line, index) => (line.endsWith('{') || isLast(index) ? line : `${line},`));
    },
  };
}
