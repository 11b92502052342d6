// The cells of an OpenDocument spreadsheet, where one element may stand for a million rows.
import { Grid, plainNumber } from './grid.ts';
import { styled } from './look.ts';
import type { OdfObjects } from './odf-objects.ts';
import { collapsed, inParagraph, WIDTH } from './odf-prose.ts';
import type { OdfStyles } from './odf-styles.ts';
import { type Output, TEXT_BYTES } from './output.ts';
import type { Element, Visit, Visitor } from './xml.ts';

/** Dates and numbers are shown rounded and in the writer's locale, so their values are used. */
function valueOf(cell: Element, shown: string): string {
  const value = Number(cell.get('value'));
  const type = cell.get('value-type');
  if (type === 'date') return cell.get('date-value')?.replace('T00:00:00', '').replace('T', ' ') ?? shown;
  if (type === 'percentage' && Number.isFinite(value)) return `${plainNumber(value * 100)}%`;
  // The zeros that start a postal code or an id are a part of it.
  if ((type !== 'float' && type !== 'currency') || !Number.isFinite(value) || /^0\d+$/.test(shown))
    return shown;
  return [plainNumber(value), cell.get('currency')].filter(Boolean).join(' ');
}

export function sheetVisitor(output: Output, styles: OdfStyles, objects: OdfObjects): Visitor {
  const grid = new Grid(output);
  let [row, column, shown] = [1, 0, ''];
  /** The comments, shapes and frames that are anchored to the cell, or to the sheet. */
  let extras: string[] = [];
  const add = (text: string): void => {
    if (shown.length <= TEXT_BYTES) shown += text;
  };
  const extra = ({ name }: Element): Visit => {
    const before = shown;
    shown = '';
    return () => {
      if (shown) extras.push(`[${name === 'annotation' ? 'comment' : 'text box'}: ${shown}]`);
      shown = before;
    };
  };
  const endCell = (cell: Element): void => {
    const repeats = cell.count('number-columns-repeated', 1);
    const value = valueOf(cell, shown);
    // Text has had its look applied, span by span.
    const own = value === shown ? value : styled(value, { struck: styles.lookOf(cell).struck }, output);
    grid.cell(column, [own, ...extras].filter(Boolean).join(' '), repeats);
    column += repeats;
    extras = [];
  };
  return {
    done: () => output.full,
    text(text, element) {
      if (inParagraph(element)) add(styled(collapsed(text), styles.lookWithin(element), output));
    },
    open(element) {
      const visit = styles.visit(element) ?? objects.visit(element, (text) => extras.push(text));
      if (visit) return visit;
      if (element.name !== 'p' && /^(shapes|(covered-)?table-cell)$/.test(element.parent?.name ?? ''))
        return extra(element);
      switch (element.name) {
        case 'tracked-changes':
        case 'dde-links':
          return 'skip';
        case 'shapes':
          return () => extras.splice(0).forEach((text) => output.write(`${text}\n`));
        case 'table':
          row = 1;
          return output.heading(
            `Sheet: ${element.get('name')}${styles.lookOf(element).hidden ? ' (hidden)' : ''}`,
          );
        case 'table-row':
          column = 0;
          return () => {
            const repeats = element.count('number-rows-repeated', 1);
            grid.endRow(row, { repeats, hidden: (element.get('visibility') ?? 'visible') !== 'visible' });
            row += repeats;
          };
        case 'table-cell':
        case 'covered-table-cell':
          shown = '';
          return () => endCell(element);
        case 'a':
          return () => add(` <${element.get('href')}>`);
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
