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
/** What one message may spend on the patterns in `slowMs`. An ordinary reply spends almost nothing. */
const BUDGET_MS = 400;
/** Cells in one table, counting those that short rows are padded with. */
const TABLE_CELLS = 5000;
/** A list this long is cut between two items. */
const LIST_CHARS = 2000;
/** Quotes and lists within each other, deeper than anyone could read. */
const TOO_DEEP = /^(?:[ \t]{0,100}(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){16}/m;
/** About 500 lines of code, which take a frame or two to highlight. */
const HIGHLIGHT_CHARS = 20_000;
/** About 40 ms in the slowest grammar. */
const HIGHLIGHT_STEPS = 6_000_000;

const FENCE = /^( {0,3})(`{3,}(?=[^`]*$)|~{3,})[ \t]*(\S*)/;
const ITEM = /^ {0,1}(?:[-+*]|\d{1,9}[.)])(?:[ \t]|$)/;

const sumOfSquares = (counts: number[]): number => counts.reduce((sum, count) => sum + count ** 2, 0);

/**
 * The most that a block could take beyond its length: from marks that open spans, from long words, which may be
 * addresses, and from lines. The divisors were measured on the slowest input of each kind.
 */
function slowMs(text: string): number {
  if (text.length > BLOCK_CHARS || TOO_DEEP.test(text)) return Infinity;
  const lines = text.split('\n');
  const columns = lines.reduce((most, line) => Math.max(most, line.split('|').length), 0);
  if (columns * lines.length > TABLE_CELLS) return Infinity;
  // No span reaches from one item of a list into the next.
  const items = ITEM.test(text) ? text.split(/\n(?=(?:[-+*]|\d{1,9}[.)]) )/) : [text];
  const marks = items.map((item) => item.match(/[*_~[\]]/g)?.length ?? 0);
  const words = text.split(/[ \n]/).map((word) => word.length);
  return sumOfSquares(marks) / 2500 + sumOfSquares(words) / 60_000 + lines.length ** 2 / 10_000;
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
  let budget = BUDGET_MS;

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
    const cost = slowMs(text);
    if (cost > budget) return { kind: 'plain', text };
    budget -= cost;
    return { kind: 'markdown', text };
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

/** Some grammars take time with the square of a line's length, or of a run of words with no punctuation. */
export function worthHighlighting(code: string): boolean {
  if (code.length > HIGHLIGHT_CHARS) return false;
  const runs = [...code.split('\n'), ...code.split(/[^\w\s]/)];
  return sumOfSquares(runs.map((run) => run.length)) <= HIGHLIGHT_STEPS;
}
