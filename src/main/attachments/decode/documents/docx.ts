// A Word document's text: its body, then its headers, footers, notes and comments.
import { type Format, readFormat, Styles } from './docx-styles.ts';
import { type Links, linksOf, targetsOf } from './links.ts';
import type { Output } from './output.ts';
import { Prose } from './prose.ts';
import { type Visitor, walk } from './xml.ts';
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

function visitor(prose: Prose, styles: Styles, links: Links): Visitor {
  let format: Format = {};
  const spans: number[] = [];
  return {
    text(text, { name }) {
      if (name === 't' || name === 'delText') prose.text(text);
    },
    open(element) {
      switch (element.name) {
        // A text box's copy for older readers, former formatting, tab stops, and reading aids above characters.
        case 'Fallback':
        case 'pPrChange':
        case 'tcPrChange':
        case 'rPr':
        case 'tabs':
        case 'rt':
          return 'skip';
        case 'p':
          return prose.paragraph();
        case 'pPr':
          format = {};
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
          const end = prose.aside(`${element.name} ${element.get('id')}${author ? ` by ${author}` : ''}`);
          return () => {
            end();
            prose.break();
          };
        }
        default:
          return readFormat(format, element);
      }
    },
  };
}

export async function readDocx(zip: Zip, main: string, output: Output): Promise<void> {
  const links = await linksOf(zip, main);
  const styles = new Styles();
  await styles.load(zip, links);
  const prose = new Prose(output);
  const done = (): boolean => output.full;
  await walk(zip, main, { ...visitor(prose, styles, links), done });
  for (const [type, title] of Object.entries(SECTIONS)) {
    prose.section(title);
    for (const part of targetsOf(links, type)) {
      if (done()) return;
      await walk(zip, part, { ...visitor(prose, styles, await linksOf(zip, part)), done });
    }
  }
}
