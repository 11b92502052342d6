// What the commands print: JSON for programs, and columns for people.
import { stripVTControlCharacters } from 'node:util';

export interface Printing {
  json?: boolean;
}

export const JSON_OPTION = ['--json', "print the API's answer as JSON"] as const;

/** Titles and summaries come from programs, and must not drive the terminal that they are listed in. */
export const printable = (text: string): string => text.replaceAll(/[^\P{Cc}\n\t]/gu, '\ufffd');

export function print({ json }: Printing, answer: unknown, text: string): void {
  if (json) console.log(JSON.stringify(answer));
  else if (text !== '') console.log(text);
}

export function columns(rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replaceAll(/\s+/g, ' ')));
  const width = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(width(column)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** What a command on pipes printed, without its colours. */
export const plainOutput = (text: string): string =>
  printable(stripVTControlCharacters(text).replaceAll(/\r\n?/g, '\n')).trimEnd();
