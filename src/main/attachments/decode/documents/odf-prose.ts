// The running text of an OpenDocument document or presentation.
import type { Output } from './output.ts';
import type { Prose } from './prose.ts';
import type { Element, Visitor } from './xml.ts';

/** Wider than any page, in spaces or in a table's columns. */
export const WIDTH = 1024;
const HEADING_LEVELS = 10;
/** Elements in a paragraph whose text is not the document's. */
const UNSEEN = new Set([
  'title',
  'desc',
  'binary-data',
  'note-citation',
  'ruby-text',
  'page-number',
  'annotation-xml',
]);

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

export function proseVisitor(output: Output, prose: Prose): Visitor {
  let [slide, lists] = [0, 0];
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
      else prose.text(collapsed(text));
    },
    open(element) {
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
          prose.prefix(`${'#'.repeat(element.count('outline-level', 1, HEADING_LEVELS))} `);
          return end;
        }
        case 'p':
          return prose.paragraph();
        case 'list':
          lists++;
          return () => lists--;
        case 'list-item':
          return prose.prefix(`${'  '.repeat(Math.max(0, lists - 1))}- `);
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
          return output.heading(`Slide ${++slide}`);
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
