// The smallest edits to valid JSON with comments. They are made from jsonc-parser's tree, because its own `modify`
// deletes the comments beside a removed key, and moves a line's trailing comment onto an added one.
import { createScanner, findNodeAtLocation, getNodeValue, type Node, visit } from 'jsonc-parser';
import { parseJsonc } from './syntax';

const endOf = (node: Node): number => node.offset + node.length;
const lineEnd = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';
const splice = (text: string, from: number, to: number, added = ''): string =>
  text.slice(0, from) + added + text.slice(to);

function lineStart(text: string, offset: number): number {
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
  const after = lineEnd(text) + indentAt(text, node.offset);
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
  const eol = lineEnd(text);
  const oneLine = lineStart(text, close) <= container.offset;
  const outer = indentAt(text, container.offset);
  const indent =
    last && lineStart(text, last.offset) > container.offset ? indentAt(text, last.offset) : `${outer}  `;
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

function propertiesNamed(text: string, key: string): Node[] {
  return parseJsonc(text).root?.children?.filter(({ children }) => children?.[0]?.value === key) ?? [];
}

/** Changes a list one element at a time, so that its layout and comments stay where they are. */
function editList(text: string, key: string, wanted: readonly unknown[]): string {
  let edited = text;
  for (let index = 0; ;) {
    const { root } = parseJsonc(edited);
    const list = root && findNodeAtLocation(root, [key]);
    const elements = list?.children ?? [];
    const element = elements[index];
    if (!list || (!element && index >= wanted.length)) return edited;
    if (!element) edited = append(edited, list, format(wanted[index++]));
    else if (elements.length > wanted.length && element.value !== wanted[index])
      edited = remove(edited, element);
    else edited = replace(edited, element, wanted[index++]);
  }
}

export function removeKey(text: string, key: string): string {
  const [property] = propertiesNamed(text, key);
  return property ? removeKey(remove(text, property), key) : text;
}

/** Of a key that is written twice, the last is kept. */
export function setKey(text: string, key: string, value: unknown): string {
  const { root } = parseJsonc(text);
  if (!root) {
    const eol = lineEnd(text);
    return setKey(`${text}${/(^|[\r\n])$/.test(text) ? '' : eol}{}${eol}`, key, value);
  }
  const [property, duplicate] = propertiesNamed(text, key);
  if (property && duplicate) return setKey(remove(text, property), key, value);
  const node = property?.children?.[1];
  if (!node) return append(text, root, `${JSON.stringify(key)}: ${format(value)}`);
  const laidOut = node.type === 'array' && /[\r\n]|\/\*/.test(text.slice(node.offset, endOf(node)));
  return laidOut && Array.isArray(value) ? editList(text, key, value) : replace(text, node, value);
}
