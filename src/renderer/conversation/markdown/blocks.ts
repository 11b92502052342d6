// Cuts Markdown into blocks that can be drawn apart, so that a growing message has only its last one parsed again.
// It also decides what is too costly to parse: the parser's time grows with the square of some patterns.

export type Block =
  | { kind: 'markdown' | 'plain'; text: string }
  | { kind: 'code'; text: string; language: string; closed: boolean };

/** Longer than any model's reply. What follows in one message is plain text. */
const FORMATTED_CHARS = 100_000;
const MAX_BLOCKS = 1000;
/** A table of a few hundred rows. */
const BLOCK_CHARS = 20_000;
/** Characters in one block that can open a span, each of which the parser may compare with all the others. */
const BLOCK_MARKS = 1500;
/** Cells in one table, counting those that short rows are padded with. */
const TABLE_CELLS = 5000;
/** A list this long is cut between two items. */
const LIST_CHARS = 2000;
/** Quotes and lists within each other, deeper than anyone could read. */
const TOO_DEEP = /^(?:[ \t]{0,100}(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){16}/m;

const FENCE = /^( {0,3})(`{3,}(?=[^`]*$)|~{3,})[ \t]*(\S*)/;
const ITEM = /^ {0,1}(?:[-+*]|\d{1,9}[.)])(?:[ \t]|$)/;

function affordable(text: string): boolean {
  if (text.length > BLOCK_CHARS || TOO_DEEP.test(text)) return false;
  const lines = text.split('\n');
  const columns = lines.reduce((most, line) => Math.max(most, line.split('|').length), 0);
  return (text.match(/[*_~[\]]/g)?.length ?? 0) <= BLOCK_MARKS && columns * lines.length <= TABLE_CELLS;
}

function closes(line: string, fence: string): boolean {
  const mark = line.trim();
  return mark.startsWith(fence) && /^(?:`+|~+)$/.test(mark) && !line.startsWith('    ');
}

export function splitBlocks(source: string): Block[] {
  const lines = source.slice(0, FORMATTED_CHARS).split('\n');
  const cut = source.length > FORMATTED_CHARS;
  if (cut) lines.pop();
  const blocks: Block[] = [];
  let at = 0;

  const code = ([, indent = '', fence = '', language = '']: RegExpExecArray): Block => {
    const start = ++at;
    while (at < lines.length && !closes(lines[at] ?? '', fence)) at++;
    const margin = new RegExp(`^ {0,${indent.length}}`);
    const text = lines
      .slice(start, at)
      .map((line) => line.replace(margin, '').replace(/\r$/, ''))
      .join('\n');
    return { kind: 'code', text, language, closed: at++ < lines.length };
  };

  const prose = (): Block => {
    const start = at;
    let [chars, inList, afterBlank] = [0, false, false];
    for (; at < lines.length; at++) {
      const line = lines[at] ?? '';
      const [blank, item, indented] = [line.trim() === '', ITEM.test(line), /^\s/.test(line)];
      if (at > start && !blank) {
        if (FENCE.test(line) && !(inList && indented)) break;
        if (item && inList ? chars > LIST_CHARS : afterBlank && !indented) break;
      }
      inList ||= item;
      afterBlank = blank;
      chars += line.length;
    }
    const text = lines.slice(start, at).join('\n').trimEnd();
    return { kind: affordable(text) ? 'markdown' : 'plain', text };
  };

  while (at < lines.length && blocks.length < MAX_BLOCKS) {
    const line = lines[at] ?? '';
    const fence = FENCE.exec(line);
    if (line.trim() === '') at++;
    else blocks.push(fence ? code(fence) : prose());
  }
  const rest = source.slice(lines.slice(0, at).reduce((sum, line) => sum + line.length + 1, 0));
  return rest === '' ? blocks : [...blocks, { kind: 'plain', text: rest }];
}
