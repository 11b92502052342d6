// A Word document's text: its body, then its diagrams, headers, footers, notes and comments.
import { type Format, readFormat, Styles } from './docx-styles.ts';
import { drawingVisitor, visitObject } from './drawing.ts';
import { type Links, linksOf, targetsOf } from './links.ts';
import { type Look, styled } from './look.ts';
import type { Output } from './output.ts';
import { Prose } from './prose.ts';
import { type Element, type Visitor, walk } from './xml.ts';
import type { Zip } from './zip.ts';

/** As many as a table in Word has. */
const COLUMNS = 63;
const SECTIONS = {
  header: 'Header',
  footer: 'Footer',
  footnotes: 'Footnotes',
  endnotes: 'Endnotes',
  comments: 'Comments',
};

/** The answer in one of Word's older form fields. Typed text, and the newer fields, are ordinary runs. */
function answerOf(field: Element): string {
  const [box, list] = [field.child('checkBox'), field.child('ddList')];
  if (box) return (box.child('checked') ?? box.child('default'))?.on ? '☒' : '☐';
  const chosen = (list?.child('result') ?? list?.child('default'))?.count('val', 0) ?? 0;
  return list?.all('listEntry')[chosen]?.get('val') ?? '';
}

function visitor(prose: Prose, styles: Styles, links: Links, output: Output): Visitor {
  let format: Format = {};
  let look: Look = {};
  let description: string | undefined;
  const spans: number[] = [];
  return {
    done: () => output.full,
    text(text, { name }) {
      if (name === 't' || name === 'delText') prose.text(styled(text, look, output));
    },
    open(element) {
      switch (element.name) {
        // A text box's copy for older readers, former formatting, tab stops, and reading aids above characters.
        case 'Fallback':
        case 'pPrChange':
        case 'tcPrChange':
        case 'tabs':
        case 'rt':
          return 'skip';
        case 'p': {
          // A text box's paragraphs lie within another, which then goes on.
          const outer = format;
          const end = prose.paragraph();
          format = {};
          return () => {
            format = outer;
            end();
          };
        }
        case 'r':
          return void (look = styles.look(format, undefined));
        case 'rPr':
          return { whole: () => (look = styles.look(format, element)) };
        case 'sym': {
          const symbol = String.fromCharCode(Number.parseInt(element.get('char') ?? '', 16) || 0xfffd);
          return prose.text(styled(symbol, { ...look, font: element.get('font') }, output));
        }
        case 'ffData':
          return { whole: () => prose.text(answerOf(element)) };
        case 'docPr':
          return void (description = element.get('descr'));
        case 'pPr':
          return () => prose.prefix(styles.prefix(format));
        case 'tab':
        case 'ptab':
          return prose.text('\t');
        case 'br':
        case 'cr':
          return prose.break();
        case 'noBreakHyphen':
          return prose.text('-');
        case 'tr':
          return prose.row();
        case 'gridBefore':
          return prose.cell(() => element.count('val', 0, COLUMNS))();
        case 'tc':
          spans.push(1);
          return prose.cell(() => spans.pop() ?? 1);
        case 'gridSpan':
          return void spans.splice(-1, 1, element.count('val', 1, COLUMNS));
        case 'ins':
        case 'moveTo':
          return prose.aside('inserted');
        case 'del':
        case 'moveFrom':
          return prose.aside('deleted');
        case 'hyperlink': {
          const link = links.get(element.get('id'));
          return link && (() => prose.text(` <${link.target}>`));
        }
        case 'footnoteReference':
        case 'endnoteReference':
        case 'commentReference':
          return prose.text(`[${element.name.replace('Reference', '')} ${element.get('id')}]`);
        case 'footnote':
        case 'endnote':
        case 'comment': {
          // Those with another type are the rules that are drawn above the notes.
          if ((element.get('type') ?? 'normal') !== 'normal') return 'skip';
          const author = element.get('author');
          return prose.note(`${element.name} ${element.get('id')}${author ? ` by ${author}` : ''}`);
        }
        default:
          readFormat(format, element);
          return visitObject(element, prose, output, description);
      }
    },
  };
}

export async function readDocx(zip: Zip, main: string, output: Output): Promise<void> {
  const links = await linksOf(zip, main);
  const styles = new Styles();
  await styles.load(zip, links);
  const prose = new Prose(output);
  await walk(zip, main, visitor(prose, styles, links, output));
  prose.section('Diagrams');
  for (const part of targetsOf(links, 'diagramData'))
    await walk(zip, part, drawingVisitor(prose, new Map(), output));
  for (const [type, title] of Object.entries(SECTIONS)) {
    prose.section(title);
    for (const part of targetsOf(links, type)) {
      if (output.full) return;
      await walk(zip, part, visitor(prose, styles, await linksOf(zip, part), output));
    }
  }
}
