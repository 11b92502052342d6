// What a conversation keeps besides its transcript, written through at each change.
import type { Signal } from '@shared/signal';
import type { Usage } from '@shared/transcript';
import type { ConversationRecord } from '../../storage/database/conversation-store';

/** A provider may report any number. One that would leave a total that is not `valid` is passed over. */
function sum(
  total: number | undefined,
  more: number | undefined,
  valid: (total: number) => boolean,
): number | undefined {
  if (more === undefined || more < 0) return total;
  const next = (total ?? 0) + more;
  return valid(next) ? next : total;
}

export class SavedState {
  constructor(
    public record: Readonly<ConversationRecord>,
    private readonly store: (record: ConversationRecord) => void,
    private readonly changed: Signal,
  ) {}

  update(changes: Partial<ConversationRecord>): void {
    this.record = { ...this.record, ...changes };
    this.store(this.record);
    this.changed.emit();
  }

  spend({ cost_usd, input_tokens, output_tokens }: Usage): void {
    const { usage } = this.record;
    this.update({
      usage: {
        cost_usd: sum(usage.cost_usd, cost_usd, Number.isFinite),
        input_tokens: sum(usage.input_tokens, input_tokens, Number.isSafeInteger),
        output_tokens: sum(usage.output_tokens, output_tokens, Number.isSafeInteger),
      },
    });
  }
}
