// Word's styles and lists: how a run looks, and the marks, bullet or number that a paragraph starts with.
import { spellCount } from './counting.ts';
import { type Links, targetsOf } from './links.ts';
import { type Look, shiftNamed } from './look.ts';
import { type Element, walk } from './xml.ts';
import type { Zip } from './zip.ts';

/** Word's lists and outlines have the levels 0 to 8. */
const LAST_LEVEL = 8;
const FIRSTS: Record<string, string> = {
  lowerLetter: 'a',
  upperLetter: 'A',
  lowerRoman: 'i',
  upperRoman: 'I',
};
/** A list's pattern is like "Article %1.%2". */
const PATTERN_CHARACTERS = 100;

export interface Format {
  style?: string;
  outline?: number;
  list?: string;
  level?: number;
  look?: Look;
}

interface Level {
  start: number;
  format?: string;
  pattern?: string;
  count?: number;
}

/** Takes in an element of a paragraph's or a style's properties. */
export function readFormat(format: Format, element: Element): void {
  if (element.name === 'pStyle' || element.name === 'basedOn') format.style = element.get('val');
  if (element.name === 'outlineLvl') format.outline = element.count('val', 0);
  if (element.name === 'numId') format.list = element.get('val');
  if (element.name === 'ilvl') format.level = element.count('val', 0, LAST_LEVEL);
}

/** From the properties of a run, taken whole. What they do not say is left to a style. */
function ownLook(properties: Element | undefined): Look {
  const [shift, strike, double, vanish, fonts] = ['vertAlign', 'strike', 'dstrike', 'vanish', 'rFonts'].map(
    (name) => properties?.child(name),
  );
  return {
    ...(shift && { shift: shiftNamed(shift.get('val')) }),
    ...((strike || double) && { struck: Boolean(strike?.on || double?.on) }),
    ...(vanish && { hidden: vanish.on }),
    ...(fonts?.get('ascii') && { font: fonts.get('ascii') }),
  };
}

const spell = ({ start, count = start, format = '' }: Level): string => spellCount(count, FIRSTS[format]);

export class Styles {
  readonly #styles = new Map<string | undefined, Format>();
  /** Lists with one definition share its counts. `restarts` apply when a list is first used. */
  readonly #lists = new Map<string | undefined, { levels: Level[]; restarts: Map<number, number> }>();

  async load(zip: Zip, links: Links): Promise<void> {
    for (const part of targetsOf(links, 'styles')) if (zip.has(part)) await this.#loadStyles(zip, part);
    for (const part of targetsOf(links, 'numbering')) if (zip.has(part)) await this.#loadLists(zip, part);
  }

  /** Call it once for each paragraph, in order, since it counts. */
  prefix(own: Format): string {
    const { outline = Infinity, list, level = 0 } = { ...this.#styles.get(own.style), ...own };
    const marker = this.#marker(list, level);
    if (outline <= LAST_LEVEL) return `${'#'.repeat(outline + 1)} ${marker}`;
    return marker && '  '.repeat(level) + marker;
  }

  /** For a run with these properties, in a paragraph of that format. */
  look(paragraph: Format, properties: Element | undefined): Look {
    const own = this.#styles.get(properties?.child('rStyle')?.get('val'));
    return { ...this.#styles.get(paragraph.style)?.look, ...own?.look, ...ownLook(properties) };
  }

  #marker(id: string | undefined, depth: number): string {
    const list = this.#lists.get(id);
    const level = list?.levels[depth];
    if (!list || !level || level.format === 'none' || !level.pattern) return '';
    level.count = list.restarts.get(depth) ?? (level.count === undefined ? level.start : level.count + 1);
    list.restarts.delete(depth);
    list.levels.slice(depth + 1).forEach((deeper) => (deeper.count = undefined));
    if (level.format === 'bullet') return '- ';
    return `${level.pattern.replace(/%(\d)/g, (_, n: string) => spell(list.levels[Number(n) - 1] ?? level))} `;
  }

  #loadStyles(zip: Zip, part: string): Promise<void> {
    let format: Format = {};
    return walk(zip, part, {
      open: (element) => {
        if (element.name === 'style') {
          format = {};
          return () => {
            const base = this.#styles.get(format.style);
            this.#styles.set(element.get('styleId'), {
              ...base,
              ...format,
              look: { ...base?.look, ...format.look },
            });
          };
        }
        // Those of a part of a table are not the style's own.
        if (element.name === 'tblStylePr') return 'skip';
        if (element.name === 'rPr') return { whole: () => (format.look = ownLook(element)) };
        // A style's id is in the language of whoever made it, but its name is in English.
        const heading = element.name === 'name' && /^heading ([1-9])$/i.exec(element.get('val') ?? '');
        if (heading) format.outline = Number(heading[1]) - 1;
        return readFormat(format, element);
      },
    });
  }

  #loadLists(zip: Zip, part: string): Promise<void> {
    const definitions = new Map<string | undefined, Level[]>();
    let levels: Level[] = [];
    let level: Level = { start: 1 };
    let restarts = new Map<number, number>();
    return walk(zip, part, {
      open: (element) => {
        const { name, parent } = element;
        if (name === 'abstractNum') definitions.set(element.get('abstractNumId'), (levels = []));
        if (name === 'lvl') level = { start: 1 };
        if (name === 'lvl' && parent?.name === 'abstractNum')
          levels[element.count('ilvl', 0, LAST_LEVEL)] = level;
        if (name === 'start') level.start = element.count('val', 1);
        if (name === 'numFmt') level.format = element.get('val');
        if (name === 'lvlText') level.pattern = element.get('val')?.slice(0, PATTERN_CHARACTERS);
        if (name === 'startOverride' && parent)
          restarts.set(parent.count('ilvl', 0), element.count('val', 1));
        if (name === 'abstractNumId' && parent) {
          restarts = new Map();
          this.#lists.set(parent.get('numId'), {
            levels: definitions.get(element.get('val')) ?? [],
            restarts,
          });
        }
      },
    });
  }
}
