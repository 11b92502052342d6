// The running text of an OpenDocument document or presentation.
import { styled } from './look.ts';
import type { OdfObjects } from './odf-objects.ts';
import { type OdfStyles, OUTLINE } from './odf-styles.ts';
import type { Output } from './output.ts';
import { Prose } from './prose.ts';
import type { Element, Visitor } from './xml.ts';

/** Wider than any page, in spaces or in a table's columns. */
export const WIDTH = 1024;
const HEADING_LEVELS = 10;
/** Elements in a paragraph whose text is not the document's. */
const UNSEEN = new Set(['title', 'desc', 'binary-data', 'note-citation', 'ruby-text', 'page-number']);

export function inParagraph(element: Element | undefined): boolean {
  if (!element || element.name === 'annotation' || element.name === 'frame' || element.name === 'note')
    return false;
  return element.name === 'p' || element.name === 'h' || inParagraph(element.parent);
}

function unseen({ name, parent }: Element): boolean {
  // A title or description belongs to a picture, unless it is a field in running text.
  return UNSEEN.has(name) && !(name === 'title' && inParagraph(parent));
}

export const collapsed = (text: string): string => text.replace(/[ \t\r\n]+/g, ' ');

interface List {
  style: string | undefined;
  counts: number[];
}

export function proseVisitor(output: Output, styles: OdfStyles, objects: OdfObjects): Visitor {
  const prose = new Prose(output);
  let slide = 0;
  /** The lists that are open, outermost first. Those within another share its counts. */
  const lists: List[] = [];
  /** Earlier lists' counts, by id and by style, for a list that goes on from one. */
  const earlier = new Map<string | undefined, number[]>();
  /** On a slide, lists that follow each other count as one. */
  let adjoining: number[] = [];
  let item: Element | undefined;
  const headings: number[] = [];
  const openList = (element: Element): (() => void) => {
    const outer = lists.at(-1);
    const style = element.get('style-name') ?? outer?.style;
    const from = element.get('continue-list') ?? (element.get('continue-numbering') === 'true' && style);
    const counts = outer?.counts ?? ((from && earlier.get(from)) || (slide > 0 ? adjoining : []));
    if (!outer) earlier.set(style, counts).set(element.get('id'), counts);
    lists.push({ style, counts });
    return () => lists.pop();
  };
  const itemPrefix = (opened: Element): string => {
    const { style, counts = [] } = lists.at(-1) ?? {};
    const depth = Math.max(0, lists.length - 1);
    const restart = opened.get('start-value') === undefined ? undefined : opened.count('start-value', 1);
    return `${'  '.repeat(depth)}${styles.number(style, counts, depth, restart) ?? '-'} `;
  };
  /** What was deleted is listed before the body, which marks where it stood. */
  const deletions = new Map<string | undefined, string>();
  let change: Element | undefined;
  const insertions = new Set<string | undefined>();
  return {
    done: () => output.full,
    text(text, element) {
      if (!inParagraph(element)) return;
      const id = change?.get('id');
      if (change) deletions.set(id, (deletions.get(id) ?? '') + collapsed(text));
      else prose.text(styled(collapsed(text), styles.lookWithin(element), output));
    },
    open(element) {
      const visit =
        styles.visit(element) ?? (change ? undefined : objects.visit(element, (text) => prose.text(text)));
      if (visit) return visit;
      if (unseen(element) || element.name === 'change-info') return 'skip';
      if (change) {
        const id = change.get('id');
        if (element.name === 'insertion') insertions.add(id);
        if (/^(p|h|s|tab)$/.test(element.name) && deletions.has(id))
          deletions.set(id, `${deletions.get(id)} `);
        return undefined;
      }
      switch (element.name) {
        case 'changed-region':
          change = element;
          return () => (change = undefined);
        case 'change': {
          const deleted = deletions.get(element.get('change-id'));
          return prose.text(deleted ? `[deleted: ${deleted}]` : '');
        }
        case 'change-start':
          return prose.text(insertions.has(element.get('change-id')) ? '[inserted: ' : '');
        case 'change-end':
          return prose.text(insertions.has(element.get('change-id')) ? ']' : '');
        case 'h': {
          const end = prose.paragraph();
          const level = element.count('outline-level', 1, HEADING_LEVELS) || 1;
          const number =
            element.get('is-list-header') === 'true'
              ? undefined
              : styles.number(OUTLINE, headings, level - 1);
          prose.prefix(`${'#'.repeat(level)} ${number ? `${number} ` : ''}`);
          return end;
        }
        case 'p': {
          const end = prose.paragraph();
          // An item that holds only a deeper list has no number of its own.
          if (item && element.parent === item) prose.prefix(itemPrefix(item));
          item = undefined;
          if (lists.length === 0) adjoining = [];
          return end;
        }
        case 'frame':
        case 'custom-shape':
          return void (adjoining = []);
        case 'list':
          return openList(element);
        case 'list-item':
          return void (item = element);
        case 's':
          return prose.text(' '.repeat(element.count('c', 1, WIDTH)));
        case 'tab':
          return prose.text('\t');
        case 'line-break':
          return prose.break();
        case 'a': {
          const address = element.get('href') ?? '#';
          return address.startsWith('#') ? undefined : () => prose.text(` <${address}>`);
        }
        case 'table-row':
          return prose.row();
        case 'table-cell':
        case 'covered-table-cell':
          return prose.cell(() => element.count('number-columns-repeated', 1, WIDTH));
        case 'note':
          return prose.aside(element.get('note-class') ?? 'footnote');
        case 'annotation':
          return prose.aside('comment');
        case 'page':
          prose.break();
          return output.heading(`Slide ${++slide}${styles.lookOf(element).hidden ? ' (hidden)' : ''}`);
        case 'notes':
          prose.section(`Notes on slide ${slide}`);
          return () => prose.section(undefined);
        case 'header':
        case 'footer':
          return element.parent?.name === 'master-page'
            ? prose.section(element.name === 'header' ? 'Header' : 'Footer')
            : undefined;
        default:
          return undefined;
      }
    },
  };
}
