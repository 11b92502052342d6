// The smallest edits to valid JSON with comments. They are made from jsonc-parser's tree, because its own `modify`
// deletes the comments beside a removed key, and moves a line's trailing comment onto an added one.
import { createScanner, getNodeValue, type Node, visit } from 'jsonc-parser';
import { parseJsonc } from './syntax';

const endOf = (node: Node): number => node.offset + node.length;
export const eolOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';
export const splice = (text: string, from: number, to: number, added = ''): string =>
  text.slice(0, from) + added + text.slice(to);

export function lineStart(text: string, offset: number): number {
  const before = text.slice(0, offset);
  return Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset)))?.[0] ?? '';
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** The comments inside a node, each ending its line, to be left in the node's place. */
function commentsIn(text: string, node: Node): string {
  const comments: string[] = [];
  const after = eolOf(text) + indentAt(text, node.offset);
  const onComment = (offset: number, length: number): void => {
    if (offset > node.offset && offset < endOf(node))
      comments.push(text.slice(offset, offset + length) + after);
  };
  visit(text, { onComment }, { allowTrailingComma: true });
  return comments.join('');
}

function format(value: unknown): string {
  return Array.isArray(value) ? `[${value.map(format).join(', ')}]` : JSON.stringify(value);
}

function replace(text: string, node: Node, value: unknown): string {
  if (format(getNodeValue(node)) === format(value)) return text;
  return splice(text, node.offset, endOf(node), commentsIn(text, node) + format(value));
}

/** Adds a last property or element, in the manner of those before it. */
function append(text: string, container: Node, entry: string): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const trailingComma = last !== undefined && commaAfter(text, last) !== undefined;
  const eol = eolOf(text);
  const oneLine = lineStart(text, close) <= container.offset;
  const outer = indentAt(text, container.offset);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const indent =
    last && lineStart(text, last.offset) > container.offset ? indentAt(text, last.offset) : outer + step;
  const lead = oneLine && last ? ' ' : eol + indent;
  const tail = (trailingComma ? ',' : '') + (oneLine && !last ? eol + outer : '');
  const added = splice(text, at, at, lead + entry + tail);
  return last && !trailingComma ? splice(added, endOf(last), endOf(last), ',') : added;
}

/** Cuts a range, and its line too if nothing else is on it. */
function cut(text: string, from: number, to: number, left = ''): string {
  const rest = splice(text, from, to, left);
  const start = lineStart(rest, from + left.length);
  const blank = /^[ \t]*(?:\r\n?|\n)/.exec(rest.slice(start));
  return blank ? splice(rest, start, start + blank[0].length) : rest;
}

function remove(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const own = commaAfter(text, node);
  const comments = commentsIn(text, node);
  if (own !== undefined) return cut(cut(text, own, own + 1), node.offset, endOf(node), comments);
  const before = previous && commaAfter(text, previous);
  const rest = cut(text, node.offset, endOf(node), comments);
  return before === undefined ? rest : cut(rest, before, before + 1);
}

function propertiesNamed(object: Node | undefined, key: string): Node[] {
  return object?.children?.filter(({ children }) => children?.[0]?.value === key) ?? [];
}

/** Of a key that is written twice, the last counts. */
function nodeAt(text: string, path: readonly string[]): Node | undefined {
  return path.reduce((node, key) => propertiesNamed(node, key).at(-1)?.children?.[1], parseJsonc(text).root);
}

/** Changes a list one element at a time, so that its layout and comments stay where they are. */
function editList(text: string, path: readonly string[], wanted: readonly unknown[]): string {
  let edited = text;
  for (let index = 0; ;) {
    const list = nodeAt(edited, path);
    const elements = list?.children ?? [];
    const element = elements[index];
    if (!list || (!element && index >= wanted.length)) return edited;
    if (!element) edited = append(edited, list, format(wanted[index++]));
    else if (elements.length > wanted.length && element.value !== wanted[index])
      edited = remove(edited, element);
    else edited = replace(edited, element, wanted[index++]);
  }
}

/** `within` leads to the object that has the key. */
export function removeKey(text: string, key: string, within: readonly string[] = []): string {
  const [property] = propertiesNamed(nodeAt(text, within), key);
  return property ? removeKey(remove(text, property), key, within) : text;
}

/** Puts an empty object at the path. */
function withObject(text: string, path: readonly string[]): string {
  const key = path.at(-1);
  if (key !== undefined) return setKey(text, key, {}, path.slice(0, -1));
  const eol = eolOf(text);
  return `${text}${/(^|[\r\n])$/.test(text) ? '' : eol}{}${eol}`;
}

/**
 * Of a key that is written twice, the last is kept. The objects that `within` names are made if need be. With
 * `listOnLines`, a list that was on one line, or was not there, gets a line for each element.
 */
export function setKey(
  text: string,
  key: string,
  value: unknown,
  within: readonly string[] = [],
  { listOnLines = false } = {},
): string {
  const old = nodeAt(text, [...within, key]);
  if (listOnLines && !(old?.type === 'array' && /[\r\n]/.test(text.slice(old.offset, endOf(old)))))
    return editList(setKey(text, key, [], within), [...within, key], [value].flat());
  const object = nodeAt(text, within);
  if (!object) return setKey(withObject(text, within), key, value, within);
  const [property, duplicate] = propertiesNamed(object, key);
  if (property && duplicate) return setKey(remove(text, property), key, value, within);
  const node = property?.children?.[1];
  if (!node) return append(text, object, `${JSON.stringify(key)}: ${format(value)}`);
  const laidOut = node.type === 'array' && /[\r\n]|\/\*/.test(text.slice(node.offset, endOf(node)));
  return laidOut && Array.isArray(value)
    ? editList(text, [...within, key], value)
    : replace(text, node, value);
}
