// Looks for an agent's regular expression in output.
import { RequestError } from '@shared/errors';
import { KIB } from '@shared/limits';
import { compile, matchEach } from '../output/matcher';
import type { Output } from '../output/output';
import type { Log } from '../output/read';
import { plainText } from '../screen/plain-text';

/** Turning this much into text blocks every shell for a few milliseconds. */
const SLICE_BYTES = 64 * KIB;
/** Each slice starts this far back, so that a match may span slices and lines. */
const OVERLAP_BYTES = 16 * KIB;

export function compilePattern(pattern: string | undefined): RegExp {
  if (!pattern) throw new RequestError(400, 'pattern: is required when until is "pattern".');
  // Agents often write the flag as other languages do.
  const [, ignoreCase, source = ''] = /^(\(\?i\))?([^]*)$/.exec(pattern) ?? [];
  return compile('pattern', source, ignoreCase ? 'mi' : 'm');
}

/** A job's output has no screen. */
type Searched = Pick<Output, 'size'> & Partial<Pick<Output, 'screen'>> & { log: Log };

export class PatternSearch {
  #searched = { start: -1, upTo: 0 };

  constructor(
    private readonly output: Searched,
    private readonly pattern: RegExp,
  ) {}

  /** Searches one more slice between these offsets. `more` means that it should be called again at once. */
  async step(start: number, end: number): Promise<'matched' | 'more' | 'none'> {
    const { log, size, screen } = this.output;
    if (start !== this.#searched.start) this.#searched = { start, upTo: start };
    const floor = Math.max(start, log.start);
    const from = Math.max(floor, this.#searched.upTo - OVERLAP_BYTES);
    const to = Math.min(end, Math.max(from, this.#searched.upTo) + SLICE_BYTES);
    if (to <= Math.max(floor, this.#searched.upTo)) return 'none';
    this.#searched.upTo = to;

    // Slices end at whole lines where they can, so that ^ and $ do not match in the middle of one.
    let text = await plainText(log.read(from, to), size);
    if (from > floor) text = text.slice(text.indexOf('\n') + 1);
    if (to < end && text.includes('\n')) text = text.slice(0, text.lastIndexOf('\n'));
    if (screen?.modes.alternate) text += `\n${screen.text().lines.join('\n')}`;
    if ((await matchEach('pattern', this.pattern, [text])).length > 0) return 'matched';
    return to < end ? 'more' : 'none';
  }
}
