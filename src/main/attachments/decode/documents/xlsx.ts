// A workbook's text: each sheet under its name, with the values that were last saved.
import { Grid } from './grid.ts';
import { linksOf, targetsOf } from './links.ts';
import type { Output } from './output.ts';
import { type Meaning, readMeanings, showNumber } from './xlsx-numbers.ts';
import { type Element, walk } from './xml.ts';
import type { Zip } from './zip.ts';

interface Workbook {
  strings: string[];
  meanings: Meaning[];
  from1904: boolean;
}

/** Excel writes a control character as `_x000D_`. */
const unescaped = (text: string): string =>
  text.replace(/_x([0-9a-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

async function readStrings(zip: Zip, part: string): Promise<string[]> {
  const strings: string[] = [];
  let string = '';
  await walk(zip, part, {
    open({ name }) {
      // How to pronounce Japanese text.
      if (name === 'rPh') return 'skip';
      if (name !== 'si') return undefined;
      string = '';
      return () => strings.push(unescaped(string));
    },
    text(text, { name }) {
      if (name === 't') string += text;
    },
  });
  return strings;
}

/** From 0, for a reference such as `AB12`. */
function columnOf(reference = ''): number | undefined {
  const letters = /^[A-Z]{1,3}/.exec(reference)?.[0];
  return letters ? Buffer.from(letters).reduce((sum, code) => sum * 26 + code - 64, 0) - 1 : undefined;
}

function show(cell: Element, value: string, { strings, meanings, from1904 }: Workbook): string {
  switch (cell.get('t') ?? 'n') {
    case 's':
      return strings[Number(value)] ?? '';
    case 'b':
      return value === '1' || value === 'true' ? 'TRUE' : 'FALSE';
    case 'n':
      return showNumber(value, meanings[cell.count('s', 0)] ?? 'number', from1904);
    default:
      return unescaped(value);
  }
}

function readSheet(zip: Zip, part: string, workbook: Workbook, output: Output): Promise<void> {
  const grid = new Grid(output);
  let [row, column, value, formula] = [0, -1, '', ''];
  return walk(zip, part, {
    done: () => output.full,
    open(element) {
      switch (element.name) {
        case 'rPh':
        case 'extLst':
          return 'skip';
        case 'row':
          [row, column] = [element.count('r', row + 1), -1];
          return () => grid.endRow(row);
        case 'c':
          [column, value, formula] = [columnOf(element.get('r')) ?? column + 1, '', ''];
          return () => {
            if (value) grid.cell(column, show(element, value, workbook));
            // A program that writes a workbook often leaves its formulas for Excel to work out.
            else if (formula && element.get('t') !== 'str') grid.cell(column, `=${formula}`);
          };
        default:
          return undefined;
      }
    },
    text(text, { name }) {
      if (name === 'v' || name === 't') value += text;
      if (name === 'f') formula += text;
    },
  });
}

export async function readXlsx(zip: Zip, main: string, output: Output): Promise<void> {
  const links = await linksOf(zip, main);
  const [strings] = targetsOf(links, 'sharedStrings');
  const [styles] = targetsOf(links, 'styles');
  const workbook: Workbook = {
    strings: strings ? await readStrings(zip, strings) : [],
    meanings: styles ? await readMeanings(zip, styles) : [],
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
