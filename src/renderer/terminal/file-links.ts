// Makes a link of each `file:line` under the pointer whose file exists.
import type { IBufferRange, ILink, ILinkProvider, Terminal } from '@xterm/xterm';
import { LOCATE_PATHS } from '@shared/api/terminal';
import { findReferences, type Reference } from './references';
import { wrappedLine } from './wrapped-line';

/** xterm asks again at every repaint. Answering those at once keeps a link from flickering, or missing a click. */
const ANSWER_FRESH_MS = 2000;

export interface FileLinkOptions {
  /** For each path, its absolute form if it names a file, or else null. */
  locate(paths: string[]): Promise<(string | null)[]>;
  linkTo(place: Reference, range: IBufferRange): ILink;
}

export class FileLinks implements ILinkProvider {
  #answer: { text: string; at: number; found: Reference[] } | undefined;
  #lastRequest = 0;

  constructor(
    private readonly terminal: Terminal,
    private readonly options: FileLinkOptions,
  ) {}

  provideLinks(row: number, reply: (links: ILink[] | undefined) => void): void {
    const request = ++this.#lastRequest;
    const line = wrappedLine(this.terminal.buffer.active, this.terminal.cols, row - 1);
    const give = (found: Reference[]): void =>
      reply(found.map((place) => this.options.linkTo(place, line.rangeOf(place.start, place.end))));
    const answer = this.#answer;
    if (answer?.text === line.text && performance.now() - answer.at < ANSWER_FRESH_MS)
      return give(answer.found);
    const references = findReferences(line.text).slice(0, LOCATE_PATHS);
    if (references.length === 0) return reply(undefined);
    void this.#existing(references).then((found) => {
      // xterm would take a late answer for that of the row that the pointer is on now.
      if (request !== this.#lastRequest) return;
      this.#answer = { text: line.text, at: performance.now(), found };
      give(found);
    });
  }

  async #existing(references: Reference[]): Promise<Reference[]> {
    const files = await this.options.locate(references.map(({ path }) => path));
    const found: Reference[] = [];
    for (const [index, reference] of references.entries()) {
      const path = files[index];
      const overlaps = found.some(({ start, end }) => start < reference.end && reference.start < end);
      if (path && !overlaps) found.push({ ...reference, path });
    }
    return found;
  }
}
