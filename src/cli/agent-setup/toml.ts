// Edits to TOML, where one table can be spelled as a header, as dotted keys or inline. New keys follow the
// spelling that is there.
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { eolOf, lineStart, splice } from '@shared/jsonc/edit';
import { type Format, isSame, type Path, Unreadable, type Value } from './format';

/** A table or a pair, with its whole path from the top of the file. */
interface Located {
  path: Path;
  node: AST.TOMLTable | AST.TOMLKeyValue;
}

const tree = (text: string): AST.TOMLProgram => parseTOML(text, { tomlVersion: '1.1' });
const startsWith = (path: Path, start: Path): boolean => start.every((key, index) => key === path[index]);
const lineEnd = (text: string, offset: number): number => offset + text.slice(offset).search(/\r?\n|$/);
const dotted = (path: Path): string =>
  path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.');
const spell = (value: Value): string =>
  Array.isArray(value) ? `[${value.map(spell).join(', ')}]` : JSON.stringify(value);

/** In the file's order. */
function locate(nodes: readonly Located['node'][], base: Path = []): Located[] {
  return nodes.flatMap((node) => {
    if (node.type === 'TOMLTable') {
      const path = node.resolvedKey.map(String);
      return [{ path, node }, ...locate(node.body, path)];
    }
    const path = [...base, ...getStaticTOMLValue(node.key)];
    return [{ path, node }, ...(node.value.type === 'TOMLInlineTable' ? locate(node.value.body, path) : [])];
  });
}

/** Adds to an inline table or an array. */
function addInside(
  text: string,
  container: AST.TOMLNode,
  last: AST.TOMLNode | undefined,
  item: string,
): string {
  const at = last ? last.range[1] : container.range[0] + 1;
  return splice(text, at, at, last ? `, ${item}` : item);
}

function addLineAfter(text: string, node: AST.TOMLNode, line: string): string {
  const at = lineEnd(text, node.range[1]);
  return splice(text, at, at, eolOf(text) + text.slice(lineStart(text, node.range[0]), node.range[0]) + line);
}

/** A list that only grows keeps its layout and comments. */
function replace(text: string, node: AST.TOMLContentNode, value: Value): string {
  if (node.type === 'TOMLArray' && typeof value === 'object') {
    const { elements } = node;
    if (elements.every((element, index) => isSame(getStaticTOMLValue(element), value[index])))
      return addInside(text, node, elements.at(-1), value.slice(elements.length).map(spell).join(', '));
  }
  return splice(text, ...node.range, spell(value));
}

function set(text: string, table: Path, key: Path, value: Value): string {
  const path = [...table, ...key];
  const all = locate(tree(text).body[0].body);
  // The nearest thing that is written out around the key, if not the key itself.
  const [around] = all
    .filter((it) => startsWith(path, it.path))
    .sort((a, b) => b.path.length - a.path.length);
  const base = around?.path ?? [];
  const pair = `${dotted(path.slice(base.length))} = ${spell(value)}`;
  if (around?.node.type === 'TOMLKeyValue') {
    const held = around.node.value;
    if (held.type !== 'TOMLInlineTable' || base.length === path.length) return replace(text, held, value);
    return addInside(text, held, held.body.at(-1), pair);
  }
  const section = around?.node ?? tree(text).body[0];
  const sibling = locate(section.body, base).findLast(
    ({ node, path: other }) =>
      node.type === 'TOMLKeyValue' && node.parent.type === section.type && startsWith(other, table),
  );
  if (sibling) return addLineAfter(text, sibling.node, pair);
  if (around && startsWith(base, table)) return addLineAfter(text, around.node, pair);
  const eol = eolOf(text);
  const gap = text === '' ? '' : text.endsWith('\n') ? eol : eol + eol;
  return `${text}${gap}[${dotted(table)}]${eol}${dotted(key)} = ${spell(value)}${eol}`;
}

function remove(text: string, table: Path): string {
  const program = tree(text);
  const node = locate(program.body[0].body).findLast(({ path }) => startsWith(path, table))?.node;
  if (!node) return text;
  const [from, to] = node.range;
  if (node.parent.type === 'TOMLInlineTable') {
    const beside = [
      program.tokens.findLast(({ range }) => range[1] <= from),
      program.tokens.find(({ range }) => range[0] >= to),
    ];
    const [start, end] = beside.find((token) => token?.value === ',')?.range ?? [to, to];
    const spaced = text.slice(0, from).replace(/ +$/, '').length;
    const rest =
      start < from
        ? splice(splice(text, spaced, to), start, end)
        : splice(splice(text, start, end), spaced, to);
    return remove(rest, table);
  }
  // A header takes the blank line above it too, which is how `set` wrote it.
  const above = text.slice(0, lineStart(text, from));
  const below = text.slice(lineEnd(text, to)).replace(/^\r?\n/, '');
  return remove((node.type === 'TOMLTable' ? above.replace(/(?<=\n)\r?\n$/, '') : above) + below, table);
}

export const tomlFormat: Format = {
  parse(text) {
    try {
      return getStaticTOMLValue(tree(text));
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      throw new Unreadable(`line ${error.lineNumber} is not valid TOML (${error.message.toLowerCase()})`);
    }
  },
  set,
  remove,
  outline: (table, fields) =>
    fields ? [`[${dotted(table)}]`, ...fields.map(([key, value]) => `${dotted(key)} = ${value}`)] : [],
};
