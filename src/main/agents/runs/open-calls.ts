// The running calls of tools that the provider knows nothing about. MCP does not tell a tool which call it is serving,
// so one that starts a subagent finds its card here.
import type { CardChanges } from '../cards/entry';
import { keepNewest } from '../keep-newest';
import type { ProviderEvents } from '../providers/adapter';

export type Cards = Pick<ProviderEvents, 'tool'>;

export interface OpenCall {
  /** Its arguments, in whatever form the provider shows them. */
  words: string;
  /** Makes its card that of a subagent. */
  link(subagent: string, label: string, prompt: string): void;
}

export class OpenCalls {
  readonly #calls = new Map<string, { cards: Cards; first: CardChanges; linked?: CardChanges }>();

  /** Gives the changes to make to the card, which keep a linked one as it is. */
  follow(cards: Cards, key: string, changes: CardChanges): CardChanges {
    const known = this.#calls.get(key);
    if (changes.status && changes.status !== 'running') this.#calls.delete(key);
    else if (changes.kind === 'other') this.#calls.set(key, { ...known, cards, first: changes });
    keepNewest(this.#calls);
    return { ...changes, ...known?.linked };
  }

  /** The tool's calls that have no subagent yet, oldest first. Some providers name the tool only in a call's title. */
  of(tool: string): OpenCall[] {
    return [...this.#calls].flatMap(([key, call]) => {
      const { name = '', title = '', input = '' } = call.first;
      if (call.linked || !(name.endsWith(tool) || title.split(/[ (]/, 1)[0]?.endsWith(tool))) return [];
      return {
        words: `${title} ${input}`,
        link: (subagent, label, prompt) => {
          call.linked = { kind: 'delegate', subagent, title: label, input: prompt };
          call.cards.tool(key, call.linked);
        },
      };
    });
  }
}
