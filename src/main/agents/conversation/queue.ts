// What the person has written and the agent has not been given: the draft, and the messages that wait for a turn.
// A message moves between the two in one write, so no lost reply or crash leaves it in both or in neither.
import type { ParsedInput } from '@shared/api';
import { MESSAGE_FILES } from '@shared/attachments';
import { type DraftContent, hasFile, mergedDraft, paragraphs } from '@shared/draft';
import { RequestError } from '@shared/errors';
import { MESSAGE_CHARS } from '@shared/limits';
import type { ConversationState, Message } from '@shared/transcript';
import type { Transcript } from '../transcript/transcript';
import type { SavedState } from './saved-state';

/** More than anyone types during one turn. */
const MAX_QUEUED = 50;
const TOO_MUCH = `With what it already has, the draft would be over ${MESSAGE_CHARS.toLocaleString('en')} characters or ${MESSAGE_FILES} files.`;

export type Origin = Pick<ParsedInput<'conversation.send'>, 'in_place_of' | 'from_draft'>;

/** Where a withdrawn message went. What is behind it waits while it is in the draft, or `held` by its caller. */
export type Gap = 'draft' | 'held' | 'caller';

/** A withdrawn message leaves a gap for its edited form, with its id. */
type Place = Message & { gap?: Gap };

/** Gaps mean nothing once no message waits, and no more of them are kept than of messages. */
function tidied(places: readonly Place[]): Place[] {
  const gaps = places.filter(({ gap }) => gap);
  const kept = gaps.length === places.length ? [] : gaps.slice(-MAX_QUEUED);
  return places.filter((place) => !place.gap || kept.includes(place));
}

const withoutEdits = (places: readonly Place[]): Place[] => places.filter(({ gap }) => gap !== 'draft');

export class Queue {
  /** It starts from the clock, so that it also rises across a restart. */
  #revision = Date.now();

  constructor(
    private readonly saved: SavedState,
    private readonly transcript: Transcript,
  ) {
    // A message enters the transcript before it leaves the queue, and a crash may have come in between.
    const { first } = this;
    if (first && transcript.hasMessage(first.message_id)) this.started(first);
  }

  get state(): Pick<
    ConversationState,
    'queue' | 'queue_held' | 'draft' | 'draft_attachments' | 'draft_revision'
  > {
    const { text, attachments } = this.#draft;
    return {
      queue: this.#waiting,
      queue_held: this.held,
      draft: text,
      draft_attachments: attachments,
      draft_revision: this.#revision,
    };
  }

  get first(): Message | undefined {
    return this.#waiting[0];
  }

  /** The next place belongs to a message that is being edited. */
  get held(): boolean {
    return this.#places.find(({ gap }) => gap !== 'caller')?.gap !== undefined;
  }

  /** Gives up the places of the messages that are being edited. */
  release(): void {
    if (this.held) this.#store(this.#places.filter(({ gap }) => !gap));
  }

  find(id: string): Message | undefined {
    return this.#waiting.find(({ message_id }) => message_id === id);
  }

  /** The message has arrived, whether or not it still waits. */
  has(id: string): boolean {
    return this.find(id) !== undefined || this.transcript.hasMessage(id);
  }

  /** Gives false, and changes nothing, for a message that has already arrived. */
  add(message: Message, { in_place_of, from_draft }: Origin): boolean {
    if (this.has(message.message_id)) return false;
    if (this.#waiting.length >= MAX_QUEUED)
      throw new RequestError(409, `${MAX_QUEUED} messages are already queued; wait, or withdraw some.`);
    const places = this.#places;
    const index = places.findIndex(({ gap, message_id }) =>
      from_draft ? gap === 'draft' : gap && message_id === in_place_of,
    );
    const queue = index < 0 ? [...places, message] : places.with(index, message);
    if (from_draft)
      this.#store(withoutEdits(queue), mergedDraft(from_draft.base, from_draft.left, this.#draft));
    else this.#store(queue);
    return true;
  }

  /** The message's turn has begun. */
  started(message: Message): void {
    this.saved.update({
      queue: tidied(this.#places.filter((place) => place !== message)),
      unanswered: true,
    });
  }

  /** Withdrawing a held message for good gives up its place. Its text has already been handed over. */
  withdraw(id: string, to: Gap): Message {
    const held = this.#places.find(({ gap, message_id }) => gap === 'held' && message_id === id);
    if (held && to === 'caller') {
      this.#store(this.#places.filter((place) => place !== held));
      return { message_id: id, text: '', by: held.by };
    }
    const message = this.find(id);
    if (!message) {
      throw this.transcript.hasMessage(id)
        ? new RequestError(409, 'That message has already been sent.')
        : new RequestError(404, `There is no message ${id} in the queue.`);
    }
    const gap: Place = { message_id: id, text: '', by: message.by, gap: to };
    const { text, attachments } = this.#draft;
    const added = message.attachments?.filter((file) => !hasFile(attachments, file)) ?? [];
    this.#store(
      this.#places.map((place) => (place === message ? gap : place)),
      to === 'draft'
        ? { text: paragraphs(text, message.text), attachments: [...attachments, ...added] }
        : undefined,
    );
    return message;
  }

  /** `base` is what the writer took the draft to be. Without one, the changes replace what is there. */
  setDraft(changes: Partial<DraftContent>, base = this.#draft): void {
    const { text = base.text, attachments = base.attachments } = changes;
    const draft = mergedDraft(base, { text, attachments }, this.#draft);
    // What is written after the box has been emptied is a new message, and goes last.
    const emptied = draft.text === '' && draft.attachments.length === 0;
    this.#store(emptied ? withoutEdits(this.#places) : this.#places, draft);
  }

  get #places(): readonly Place[] {
    return this.saved.record.queue;
  }

  get #waiting(): Message[] {
    return this.#places.filter(({ gap }) => !gap);
  }

  get #draft(): DraftContent {
    const { draft, draftAttachments } = this.saved.record;
    return { text: draft, attachments: draftAttachments };
  }

  #store(places: readonly Place[], draft?: DraftContent): void {
    const { text, attachments } = draft ?? this.#draft;
    if (text.length > MESSAGE_CHARS || attachments.length > MESSAGE_FILES)
      throw new RequestError(409, TOO_MUCH);
    if (draft) this.#revision++;
    this.saved.update({ queue: tidied(places), draft: text, draftAttachments: attachments });
  }
}
