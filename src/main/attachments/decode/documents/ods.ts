// The cells of an OpenDocument spreadsheet, where one element may stand for a million rows.
import { Grid, plainNumber } from './grid.ts';
import { collapsed, inParagraph, WIDTH } from './odf-prose.ts';
import { type Output, TEXT_BYTES } from './output.ts';
import type { Element, Visitor } from './xml.ts';

/** Dates and numbers are shown rounded and in the writer's locale, so their values are used. */
function valueOf(cell: Element, shown: string): string {
  const value = Number(cell.get('value'));
  const type = cell.get('value-type');
  if (type === 'date') return cell.get('date-value')?.replace('T00:00:00', '').replace('T', ' ') ?? shown;
  if (type === 'percentage' && Number.isFinite(value)) return `${plainNumber(value * 100)}%`;
  return (type === 'float' || type === 'currency') && Number.isFinite(value) ? plainNumber(value) : shown;
}

export function sheetVisitor(output: Output): Visitor {
  const grid = new Grid(output);
  let [row, column, shown] = [1, 0, ''];
  const add = (text: string): void => {
    if (shown.length <= TEXT_BYTES) shown += text;
  };
  return {
    done: () => output.full,
    text(text, element) {
      if (inParagraph(element)) add(collapsed(text));
    },
    open(element) {
      switch (element.name) {
        case 'annotation':
        case 'frame':
        case 'shapes':
        case 'tracked-changes':
        case 'dde-links':
          return 'skip';
        case 'table':
          row = 1;
          return output.heading(`Sheet: ${element.get('name')}`);
        case 'table-row':
          column = 0;
          return () => {
            const repeats = element.count('number-rows-repeated', 1);
            grid.endRow(row, repeats);
            row += repeats;
          };
        case 'table-cell':
        case 'covered-table-cell':
          shown = '';
          return () => {
            const repeats = element.count('number-columns-repeated', 1);
            grid.cell(column, valueOf(element, shown), repeats);
            column += repeats;
          };
        case 's':
          return add(' '.repeat(element.count('c', 1, WIDTH)));
        case 'p':
        case 'tab':
        case 'line-break':
          return add(shown && ' ');
        default:
          return undefined;
      }
    },
  };
}
