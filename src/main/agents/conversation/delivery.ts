// How far the last message has got with the provider. It is kept in that message's entry, so that Retry knows, even
// after a crash, whether to send the message again or to ask the agent to go on with it.
import { randomUUID } from 'node:crypto';
import type { DeliveryState, Entry, Message } from '@shared/transcript';
import type { Prompt } from '../attachments/compose';
import type { ProviderSession } from '../providers/adapter';
import type { Transcript } from '../transcript/transcript';
import type { SavedState } from './saved-state';

/** The provider's last message is among this many, even after some that it dropped. */
const MESSAGES_COMPARED = 20;

export class Delivery {
  #entry: Entry | undefined;

  constructor(
    private readonly transcript: Transcript,
    private readonly saved: SavedState,
  ) {
    this.#entry = transcript.last('user');
  }

  get message(): Message | undefined {
    if (!this.#entry) return undefined;
    const { id, text, by = 'human', device_name, attachments } = this.#entry;
    return { message_id: String(id), text, by, device_name, attachments };
  }

  /** The person's commands that the message tells of. */
  get commands(): readonly number[] {
    return this.#entry?.told_commands ?? [];
  }

  get state(): DeliveryState {
    const entry = this.#entry;
    const followedBy = (kind: Entry['kind']): boolean =>
      this.transcript.page({ kind, after: entry?.id ?? 0, limit: 1 }).entries.length > 0;
    // An entry from format 6 has no record, and only the transcript can tell.
    return entry?.delivery ?? { taken: followedBy('tool') || followedBy('assistant') };
  }

  /** Stores a new message at once, so that no crash can lose it. */
  begin({ message_id, ...fields }: Message, commands: number[]): void {
    const told = commands.length > 0 && { told_commands: commands };
    this.#entry = this.transcript.add(
      { kind: 'user', ...fields, ...told, delivery: { taken: false } },
      message_id,
    );
    this.transcript.flush();
  }

  /** Gives the id for a prompt that is about to go to the provider. */
  handOver({ inline }: Prompt): string {
    const pending = {
      id: randomUUID(),
      inline_bytes: inline.reduce((sum, { base64 }) => sum + base64.length, 0),
      inline_pages: inline.reduce((sum, { pages }) => sum + pages, 0),
    };
    this.#count(pending, 1);
    this.#store({ taken: this.state.taken, pending });
    return pending.id;
  }

  /** Has the provider give up what an earlier try left with it, if it can. */
  async takeBack(provider: ProviderSession): Promise<void> {
    const { pending } = this.state;
    if (!pending) return;
    const { id, text = '' } = this.#entry ?? {};
    const { entries } = this.transcript.page({ kind: 'user', before: id, limit: MESSAGES_COMPARED });
    const repeated = entries.some((earlier) => earlier.text === text);
    const gone = await provider.takeBack(pending.id, text, repeated);
    if (this.state.pending !== pending) return;
    if (gone) this.dropped();
    else this.kept();
  }

  /** The provider holds the pending prompt for good, since it has begun to answer or will not give it up. */
  kept(): void {
    if (this.#entry?.delivery?.pending) this.#store({ taken: true });
  }

  /** The provider does not hold the pending prompt. */
  dropped(): void {
    const { taken, pending } = this.state;
    if (pending) this.#count(pending, -1);
    this.#store({ taken });
  }

  /** The provider starts a new conversation, which holds nothing. */
  reset(): void {
    this.#store({ taken: false });
  }

  #count({ inline_bytes, inline_pages = 0 }: NonNullable<DeliveryState['pending']>, sign: 1 | -1): void {
    if (inline_bytes === 0) return;
    const { inlineBytes, inlinePages } = this.saved.record;
    this.saved.update({
      inlineBytes: Math.max(inlineBytes + sign * inline_bytes, 0),
      inlinePages: Math.max(inlinePages + sign * inline_pages, 0),
    });
  }

  #store(delivery: DeliveryState): void {
    if (!this.#entry) return;
    this.#entry = this.transcript.replace({ ...this.#entry, delivery });
    this.transcript.flush();
  }
}
