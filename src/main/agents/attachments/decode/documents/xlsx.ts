// A workbook's text: each sheet under its name, with the values that were last saved, its shapes and its comments.
import { drawingVisitor } from './drawing.ts';
import { Grid } from './grid.ts';
import { linksOf, targetsOf } from './links.ts';
import { type Look, styled } from './look.ts';
import type { Output } from './output.ts';
import { Prose } from './prose.ts';
import { showNumber } from './xlsx-numbers.ts';
import { type CellStyle, lookOf, PLAIN_CELL, readCellStyles } from './xlsx-styles.ts';
import { type Element, type Visitor, walk } from './xml.ts';
import type { Zip } from './zip.ts';

/** A run with no look of its own has its cell's. Most strings are one such run, and are kept bare. */
type RichText = string | { text: string; look: Look | undefined }[];

interface Workbook {
  strings: RichText[];
  styles: CellStyle[];
  from1904: boolean;
}

/** Excel writes a control character as `_x000D_`. */
const unescaped = (text: string): string =>
  text.replace(/_x([0-9a-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

/** From a whole shared string, inline string or comment. Its guides to pronunciation are left out. */
function richText(holder: Element | undefined): RichText {
  const textOf = (parent: Element | undefined): string => unescaped(parent?.child('t')?.text ?? '');
  const runs = (holder?.all('r') ?? []).map((run) => {
    const font = run.child('rPr');
    return { text: textOf(run), look: font && lookOf(font) };
  });
  return runs.length === 0 ? textOf(holder) : [{ text: textOf(holder), look: undefined }, ...runs];
}

function spell(rich: RichText, cell: Look, output: Output): string {
  if (typeof rich === 'string') return styled(rich, cell, output);
  return rich.map(({ text, look }) => styled(text, look ?? cell, output)).join('');
}

async function readStrings(zip: Zip, part: string): Promise<RichText[]> {
  const strings: RichText[] = [];
  await walk(zip, part, {
    open: (element) => (element.name === 'si' ? { whole: () => strings.push(richText(element)) } : undefined),
  });
  return strings;
}

/** From 0, for a reference such as `AB12`. */
function columnOf(reference = ''): number | undefined {
  const letters = /^[A-Z]{1,3}/.exec(reference)?.[0];
  return letters ? Buffer.from(letters).reduce((sum, code) => sum * 26 + code - 64, 0) - 1 : undefined;
}

function contentOf(cell: Element, { format }: CellStyle, { strings, from1904 }: Workbook): RichText {
  const type = cell.get('t') ?? 'n';
  const [value, formula] = [cell.child('v')?.text, cell.child('f')?.text];
  if (cell.child('is')) return richText(cell.child('is'));
  // A program that writes a workbook often leaves its formulas for Excel to work out.
  if (!value) return formula && type !== 'str' ? `=${formula}` : '';
  if (type === 's') return strings[Number(value)] ?? '';
  if (type === 'b') return value === '1' || value === 'true' ? 'TRUE' : 'FALSE';
  return type === 'n' ? showNumber(value, format, from1904) : unescaped(value);
}

function commentVisitor(prose: Prose, output: Output): Visitor {
  return {
    done: () => output.full,
    open(element) {
      if (element.name !== 'comment') return undefined;
      return {
        whole() {
          const end = prose.note(`comment on ${element.get('ref')}`);
          prose.text(spell(richText(element.child('text')), {}, output));
          end();
        },
      };
    },
  };
}

async function readSheet(zip: Zip, part: string, workbook: Workbook, output: Output): Promise<void> {
  const links = await linksOf(zip, part);
  const grid = new Grid(output);
  let [row, column] = [0, -1];
  const addCell = (cell: Element): void => {
    const style = workbook.styles[cell.count('s', 0)] ?? PLAIN_CELL;
    column = columnOf(cell.get('r')) ?? column + 1;
    grid.cell(column, spell(contentOf(cell, style, workbook), style.look, output));
  };
  await walk(zip, part, {
    done: () => output.full,
    open(element) {
      switch (element.name) {
        case 'extLst':
        case 'Fallback':
          return 'skip';
        case 'row':
          [row, column] = [element.count('r', row + 1), -1];
          return () => grid.endRow(row, { hidden: /^(1|true)$/.test(element.get('hidden') ?? '') });
        case 'c':
          return { whole: () => addCell(element) };
        case 'hyperlink': {
          const link = links.get(element.get('id'));
          return link && output.write(`[link in ${element.get('ref')}: ${link.target}]\n`);
        }
        case 'oleObject':
        case 'control':
          return output.write(
            `${output.leaveOut(element.name === 'control' ? 'form field' : 'embedded object')}\n`,
          );
        default:
          return undefined;
      }
    },
  });
  const prose = new Prose(output);
  for (const drawing of targetsOf(links, 'drawing'))
    await walk(zip, drawing, drawingVisitor(prose, await linksOf(zip, drawing), output));
  for (const comments of targetsOf(links, 'comments'))
    await walk(zip, comments, commentVisitor(prose, output));
  prose.break();
}

export async function readXlsx(zip: Zip, main: string, output: Output): Promise<void> {
  const links = await linksOf(zip, main);
  const [strings] = targetsOf(links, 'sharedStrings');
  const [styles] = targetsOf(links, 'styles');
  const workbook: Workbook = {
    strings: strings ? await readStrings(zip, strings) : [],
    styles: styles ? await readCellStyles(zip, styles) : [],
    from1904: false,
  };
  const sheets: Element[] = [];
  await walk(zip, main, {
    open(element) {
      if (element.name === 'workbookPr')
        workbook.from1904 ||= /^(1|true)$/.test(element.get('date1904') ?? '');
      if (element.name === 'sheet') sheets.push(element);
    },
  });
  for (const sheet of sheets) {
    if (output.full) return;
    const hidden = /hidden/i.test(sheet.get('state') ?? '');
    output.heading(`Sheet: ${sheet.get('name')}${hidden ? ' (hidden)' : ''}`);
    await readSheet(zip, links.get(sheet.get('id'))?.target ?? '', workbook, output);
  }
}
