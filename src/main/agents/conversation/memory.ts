// What a conversation keeps besides its transcript, written through at each change.
import type { Signal } from '@shared/signal';
import type { Usage } from '@shared/transcript';
import type { ConversationRecord } from '../../store/conversation-store';

const sum = (a: number | undefined, b: number | undefined): number | undefined =>
  b === undefined ? a : (a ?? 0) + b;

export class Memory {
  record: Readonly<ConversationRecord>;
  readonly #store: (record: ConversationRecord) => void;
  readonly #changed: Signal;

  constructor(record: ConversationRecord, store: (record: ConversationRecord) => void, changed: Signal) {
    this.record = record;
    this.#store = store;
    this.#changed = changed;
  }

  /** Without telling the pages, one of which a draft has just come from. */
  save(changes: Partial<ConversationRecord>): void {
    this.record = { ...this.record, ...changes };
    this.#store(this.record);
  }

  update(changes: Partial<ConversationRecord>): void {
    this.save(changes);
    this.#changed.emit();
  }

  spend({ cost_usd, input_tokens, output_tokens }: Usage): void {
    const { usage } = this.record;
    this.update({
      usage: {
        cost_usd: sum(usage.cost_usd, cost_usd),
        input_tokens: sum(usage.input_tokens, input_tokens),
        output_tokens: sum(usage.output_tokens, output_tokens),
      },
    });
  }
}
