// The text of Office's shapes, which slides are made of and sheets can hold, and what stands in for the rest.
import { spellCount } from './counting.ts';
import { officeEquation } from './equations.ts';
import type { Links } from './links.ts';
import { type Look, shiftOf, styled } from './look.ts';
import type { Output } from './output.ts';
import type { Prose } from './prose.ts';
import { inSymbolFont } from './symbols.ts';
import type { Element, Visit, Visitor } from './xml.ts';

/** Lists have the levels 0 to 8. */
const LAST_LEVEL = 8;
const FIRSTS: Record<string, string> = { alphaLc: 'a', alphaUc: 'A', romanLc: 'i', romanUc: 'I' };

/** For the elements that are alike in documents, slides and sheets. Undefined for any other. */
export function visitObject(element: Element, prose: Prose, output: Output, description?: string): Visit {
  const standIn = (marker: string): Visit => {
    prose.text(marker);
    return 'skip';
  };
  switch (element.name) {
    case 'oMath':
      return { whole: () => prose.text(officeEquation(element)) };
    case 'pic':
      return {
        whole() {
          const own = element.child('nvPicPr')?.child('cNvPr')?.get('descr');
          prose.text(output.leaveOut('picture', description || own));
        },
      };
    case 'imagedata':
      return standIn(output.leaveOut('picture', element.get('title')));
    case 'chart':
      return standIn(output.leaveOut('chart', description));
    case 'contentPart':
      return standIn(output.leaveOut('drawing'));
    case 'object':
    case 'oleObj':
    case 'altChunk':
      return standIn(output.leaveOut('embedded object'));
    default:
      return undefined;
  }
}

function lookOf(properties: Element | undefined): Look {
  return {
    shift: shiftOf(Number.parseFloat(properties?.get('baseline') ?? '0')),
    struck: /^(sng|dbl)/.test(properties?.get('strike') ?? ''),
    font: properties?.child('latin')?.get('typeface'),
  };
}

function runText(run: Element, links: Links, output: Output): string {
  const properties = run.child('rPr');
  // The font for symbols applies only to the characters that are stored as symbols.
  const text = (run.child('t')?.text ?? '').replaceAll(/[\uf021-\uf0ff]+/g, (symbols) =>
    inSymbolFont(symbols, properties?.child('sym')?.get('typeface'), output),
  );
  const link = links.get(properties?.child('hlinkClick')?.get('id'));
  return styled(text, lookOf(properties), output) + (link?.type === 'hyperlink' ? ` <${link.target}>` : '');
}

export function drawingVisitor(prose: Prose, links: Links, output: Output): Visitor {
  /** The last number at each level of the list that is under way. */
  let counts: number[] = [];
  let numbered = false;
  const number = (properties: Element): void => {
    const scheme = properties.child('buAutoNum');
    const level = properties.count('lvl', 0, LAST_LEVEL);
    const count = scheme && (counts[level] ?? scheme.count('startAt', 1) - 1) + 1;
    counts = counts.slice(0, level);
    numbered = true;
    if (count === undefined) return;
    counts[level] = count;
    prose.prefix(
      `${'  '.repeat(level)}${spellCount(count, FIRSTS[scheme?.get('type')?.slice(0, 7) ?? ''])}. `,
    );
  };
  return {
    done: () => output.full,
    text(text, { name }) {
      if (name === 't' || name === 'text') prose.text(text);
    },
    open(element) {
      switch (element.name) {
        case 'Fallback':
          return 'skip';
        case 'fld':
          return element.get('type') === 'slidenum' ? 'skip' : undefined;
        case 'txBody':
          return void (counts = []);
        case 'p': {
          numbered = false;
          const end = prose.paragraph();
          return () => {
            if (!numbered) counts = [];
            end();
          };
        }
        case 'pPr':
          return { whole: () => number(element) };
        case 'r':
          return { whole: () => prose.text(runText(element, links, output)) };
        case 'br':
          return prose.break();
        case 'tr':
          return prose.row();
        case 'tc':
          return prose.cell();
        case 'cm':
          return prose.note('comment');
        default:
          return visitObject(element, prose, output);
      }
    },
  };
}
