// A step for the Markdown parser, which makes a link of each `file:line` in prose or in inline code.
import { findReferences, IN_PROSE } from '../../terminal/references';

interface Node {
  type: string;
  value?: string;
  url?: string;
  children?: Node[];
}

/** Times, scores and ports are written the same way, and have no dot or slash before their colon. */
const NAMES_FILE = /[/\\]|\.[a-z]|^[A-Z]\w*file$/i;

function linked(node: Node): Node[] {
  const { type, value = '', children } = node;
  if (type === 'link') return [node];
  if (children) return [{ ...node, children: children.flatMap(linked) }];
  if (type !== 'text' && type !== 'inlineCode') return [node];
  const places = findReferences(value, IN_PROSE).filter(({ path }) => NAMES_FILE.test(path));
  const [only, other] = places;
  if (type === 'inlineCode')
    return [
      only && !other ? { type: 'link', url: value.slice(only.start, only.end), children: [node] } : node,
    ];
  const text = (from: number, to?: number): Node => ({ type, value: value.slice(from, to) });
  return [
    ...places.flatMap(({ start, end }, index) => [
      text(places[index - 1]?.end ?? 0, start),
      { type: 'link', url: value.slice(start, end), children: [text(start, end)] },
    ]),
    text(places.at(-1)?.end ?? 0),
  ];
}

export const linkPlaces =
  () =>
  (tree: Node): void =>
    void Object.assign(tree, linked(tree)[0]);

/** The file that a link's address names, if it is a path. Models write those as links too. */
export function placeIn(
  href: string,
): { path: string; line?: number; column?: number | undefined } | undefined {
  const address =
    URL.canParse(href) && !href.startsWith('file:') && /^[a-z]{2,}:(?!\d)/i.test(href) ? '' : href;
  // The parser has escaped the address, and a model may have escaped only some of it.
  const text =
    new URLSearchParams(`path=${address.replaceAll(/[&+]/g, encodeURIComponent)}`).get('path') ?? '';
  const [, path = '', line, column] =
    /^(?:file:\/\/)?(.*?)(?:(?::|#L)([1-9]\d{0,8})(?::([1-9]\d{0,8}))?(?:[-–]L?\d+)?)?$/s.exec(text) ?? [];
  if (path === '' || path.startsWith('#')) return undefined;
  return { path, ...(line && { line: Number(line), column: column ? Number(column) : undefined }) };
}
