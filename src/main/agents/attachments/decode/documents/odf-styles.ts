// An OpenDocument file's styles: how its text looks, what is hidden, and how its lists are numbered.
import { spellCount } from './counting.ts';
import { type Look, shiftOf } from './look.ts';
import type { Element, Visit } from './xml.ts';

/** The family of styles that each element takes its own from. */
const FAMILIES = new Map([
  ['span', 'text'],
  ['p', 'paragraph'],
  ['h', 'paragraph'],
  ['table-cell', 'table-cell'],
  ['table', 'table'],
  ['page', 'drawing-page'],
]);
/** Their text does not take after the text around them. */
const APART = new Set(['note', 'annotation', 'frame', 'page']);
/** Ends a loop of styles that inherit from each other. */
const MOST_ANCESTORS = 20;
/** Far more than "Article " or ")". */
const AFFIX_CHARACTERS = 100;

/** The name under which the numbering of headings is kept. No list's style has it. */
export const OUTLINE = '';

function ownLook(style: Element): Look {
  const text = style.child('text-properties');
  const [position, line, display, font] = [
    'text-position',
    'text-line-through-style',
    'display',
    'font-name',
  ].map((name) => text?.get(name));
  const offset = position?.replace('super', '1').replace('sub', '-1');
  const concealed =
    style.child('table-properties')?.get('display') === 'false' ||
    style.child('drawing-page-properties')?.get('visibility') === 'hidden';
  return {
    ...(offset && { shift: shiftOf(Number.parseFloat(offset)) }),
    ...(line && { struck: line !== 'none' }),
    ...((display || concealed) && { hidden: concealed || display === 'none' }),
    ...(font && { font }),
  };
}

export class OdfStyles {
  readonly #styles = new Map<string, { look: Look; parent: string }>();
  readonly #lists = new Map<string | undefined, Element[]>();

  /** Takes in the element, if it defines a style. */
  visit(element: Element): Visit {
    const { name } = element;
    if (name === 'list-style' || name === 'outline-style')
      return {
        whole: () => this.#lists.set(name === 'list-style' ? element.get('name') : OUTLINE, element.children),
      };
    if (name !== 'style') return undefined;
    const key = (attribute: string): string => `${element.get('family')} ${element.get(attribute)}`;
    return {
      whole: () =>
        this.#styles.set(key('name'), { look: ownLook(element), parent: key('parent-style-name') }),
    };
  }

  /** From the element's own style alone. */
  lookOf(element: Element): Look {
    let look: Look = {};
    let style = this.#styles.get(`${FAMILIES.get(element.name)} ${element.get('style-name')}`);
    for (let depth = 0; style && depth < MOST_ANCESTORS; depth++, style = this.#styles.get(style.parent))
      look = { ...style.look, ...look };
    return look;
  }

  /** For text in the element, which also takes after the spans, paragraph and cell around it. */
  lookWithin(element: Element | undefined): Look {
    if (!element || APART.has(element.name)) return {};
    const own = this.lookOf(element);
    return element.name === 'table-cell' ? own : { ...this.lookWithin(element.parent), ...own };
  }

  /** Counts the next item at `depth`, from 0, in `counts`, and gives its number. Undefined if it has none. */
  number(style: string | undefined, counts: number[], depth: number, restart?: number): string | undefined {
    const levelAt = (at: number): Element | undefined =>
      this.#lists.get(style)?.find((level) => level.count('level', 0) === at + 1);
    const level = levelAt(depth);
    if (!level?.get('num-format')) return void counts.splice(depth);
    counts[depth] = restart ?? (counts[depth] ?? level.count('start-value', 1) - 1) + 1;
    counts.length = depth + 1;
    const parts = Array.from(counts, (_, at) => spellCount(counts[at] ?? 1, levelAt(at)?.get('num-format')));
    const affix = (name: string): string => level.get(name)?.slice(0, AFFIX_CHARACTERS) ?? '';
    return (
      affix('num-prefix') + parts.slice(-level.count('display-levels', 1)).join('.') + affix('num-suffix')
    );
  }
}
