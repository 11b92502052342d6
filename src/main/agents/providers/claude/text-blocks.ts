// The model's text and thinking. Each block is usually streamed and then sent again whole, but may be only either.
import type { ProviderEvents } from '../adapter';
import { type StreamEvent, textIn } from './protocol';

type Kind = 'assistant' | 'thinking';

export class TextBlocks {
  /** The latest response's blocks that have not yet come whole, by their index in it. */
  readonly #streamed = new Map<number, { key: string; kind: Kind; text: string }>();
  #count = 0;

  constructor(private readonly write: ProviderEvents['text']) {}

  stream({ type, index = 0, delta }: StreamEvent['event']): void {
    if (type === 'message_start') return this.forget();
    if (delta?.type === 'text_delta') this.#more(index, 'assistant', textIn(delta.text));
    if (delta?.type === 'thinking_delta') this.#more(index, 'thinking', textIn(delta.thinking));
  }

  /** A whole block is matched to a streamed one by its text, since a stream that breaks is followed by a whole message with another id. */
  whole(kind: Kind, text: string): void {
    for (const [index, block] of this.#streamed) {
      const shown = block.text.trimStart();
      const continues = text.trimStart().startsWith(shown);
      if (block.kind !== kind || shown === '' || !(continues || shown.trim() === text.trim())) continue;
      this.#streamed.delete(index);
      return this.write(block.key, kind, text.trimStart().slice(shown.length));
    }
    this.write(String(++this.#count), kind, text);
  }

  forget(): void {
    this.#streamed.clear();
  }

  #more(index: number, kind: Kind, more: string): void {
    const block = this.#streamed.get(index) ?? { key: String(++this.#count), kind, text: '' };
    this.#streamed.set(index, block);
    block.text += more;
    this.write(block.key, kind, more);
  }
}
