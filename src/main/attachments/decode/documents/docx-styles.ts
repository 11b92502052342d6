// What a Word paragraph starts with: a heading's marks, a bullet, or the number that Word counts for it.
import { type Links, targetsOf } from './links.ts';
import { type Element, walk } from './xml.ts';
import type { Zip } from './zip.ts';

/** Word's lists and outlines have the levels 0 to 8. */
const LAST_LEVEL = 8;
/** The most that Roman numerals write. */
const LAST_SPELLED = 3999;
/** A list's pattern is like "Article %1.%2". */
const PATTERN_CHARACTERS = 100;

export interface Format {
  style?: string;
  outline?: number;
  list?: string;
  level?: number;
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

function roman(count: number): string {
  const shapes = ['', 'a', 'aa', 'aaa', 'ab', 'b', 'ba', 'baa', 'baaa', 'ac'];
  const places = ['m', 'cdm', 'xlc', 'ivx'].map((letters, place) => {
    const shape = shapes[Math.floor(count / 10 ** (3 - place)) % 10] ?? '';
    return shape.replace(/./g, (mark) => letters.charAt('abc'.indexOf(mark)));
  });
  return places.join('');
}

function spell({ start, count = start, format = '' }: Level): string {
  if (count < 1 || count > LAST_SPELLED || !/^(lower|upper)/.test(format)) return String(count);
  const letters = String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  const text = format.endsWith('Roman') ? roman(count) : letters;
  return format.startsWith('upper') ? text.toUpperCase() : text;
}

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
          return () =>
            this.#styles.set(element.get('styleId'), { ...this.#styles.get(format.style), ...format });
        }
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
