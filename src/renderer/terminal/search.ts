// Searching one terminal's screen and scrollback, for as long as its find bar is open.
import { type ISearchOptions, type ISearchResultChangeEvent, SearchAddon } from '@xterm/addon-search';
import type { Terminal } from '@xterm/xterm';
import { messageOf } from '@shared/errors';
import type { Theme } from '@shared/themes';
import { hex, mix, rgb } from '../ui/theme';
import { fixDecorationRemoval } from './internals';

/** Each highlight is an element and a marker, redone as output arrives. Matches beyond these are found, not counted. */
const HIGHLIGHTED_MATCHES = 1000;
const YELLOW = 3;
/** How much yellow is mixed into the background: text must stay readable on both. */
const TINT = { match: 0.2, active: 0.42 };

export interface Query {
  text: string;
  caseSensitive: boolean;
  regex: boolean;
}

export type Matches = ISearchResultChangeEvent;

export function problemWith({ text, regex }: Query): string | undefined {
  if (!regex) return undefined;
  try {
    RegExp(text);
    return undefined;
  } catch (error) {
    return `Not a valid regular expression: ${messageOf(error).split(': ').at(-1)?.toLowerCase()}.`;
  }
}

export function describeMatches({ resultIndex, resultCount }: Matches): string {
  if (resultCount === 0) return 'No matches';
  const total = `${resultCount}${resultCount >= HIGHLIGHTED_MATCHES ? '+' : ''}`;
  return resultIndex < 0 ? `${total} found` : `${resultIndex + 1} of ${total}`;
}

function decorations({ background, foreground, ansi }: Theme): ISearchOptions['decorations'] {
  const yellow = ansi[YELLOW] ?? foreground;
  // The addon takes only `#rrggbb`, so CSS cannot do the mixing.
  const tinted = (part: number): string => hex(mix(rgb(background), rgb(yellow), part));
  return {
    matchBackground: tinted(TINT.match),
    matchOverviewRuler: yellow,
    activeMatchBackground: tinted(TINT.active),
    activeMatchBorder: yellow,
    activeMatchColorOverviewRuler: foreground,
  };
}

export class Search {
  readonly #addon = new SearchAddon({ highlightLimit: HIGHLIGHTED_MATCHES });
  #text = '';
  #options: ISearchOptions = {};

  constructor(terminal: Terminal, onMatches: (matches: Matches) => void) {
    fixDecorationRemoval(terminal);
    terminal.loadAddon(this.#addon);
    this.#addon.onDidChangeResults(onMatches);
  }

  /** Starts from the bottom, where the newest output is, or stays on the current match if that still fits. */
  start(query: Query, theme: Theme): void {
    this.#text = problemWith(query) ? '' : query.text;
    this.#options = {
      regex: query.regex,
      caseSensitive: query.caseSensitive,
      decorations: decorations(theme),
    };
    // The addon keeps its highlights when only the options change.
    this.#addon.clearDecorations();
    this.previous();
  }

  previous(): void {
    this.#addon.findPrevious(this.#text, this.#options);
  }

  next(): void {
    this.#addon.findNext(this.#text, this.#options);
  }

  dispose(): void {
    this.#addon.dispose();
  }
}
