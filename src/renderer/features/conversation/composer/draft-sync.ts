// Keeps one page's draft in step with the stored one, which other pages change too.
import type { DraftContent } from '@shared/draft';
import type { ConversationState } from '@shared/transcript';

export type StoredDraft = Pick<ConversationState, 'draft' | 'draft_attachments' | 'draft_revision'>;

const same = (a: DraftContent, b: DraftContent): boolean =>
  a.text === b.text && JSON.stringify(a.attachments) === JSON.stringify(b.attachments);

export class DraftSync {
  /** What this page last wrote or heard, and so what its own text was made from. */
  #base: DraftContent;
  /** `#base` without the writes that have had no reply. */
  #confirmed: DraftContent;
  /** The revision of this page's last write. A stored draft with an earlier one is out of date. */
  #revision = 0;
  #writing = 0;
  #heard: StoredDraft | undefined;

  constructor(
    stored: DraftContent,
    private readonly changedElsewhere: (base: DraftContent, theirs: DraftContent) => void,
  ) {
    this.#base = stored;
    this.#confirmed = stored;
  }

  has(content: DraftContent): boolean {
    return same(content, this.#base);
  }

  /** `request` stores `content`, and makes any change to the page that goes with that. */
  async write(
    content: DraftContent,
    request: (base: DraftContent) => Promise<{ draft_revision?: number | undefined }>,
  ): Promise<void> {
    const base = this.#base;
    this.#base = content;
    this.#writing++;
    try {
      this.#revision = (await request(base)).draft_revision ?? this.#revision;
      this.#confirmed = content;
    } catch (error) {
      this.#base = this.#confirmed;
      throw error;
    } finally {
      this.#writing--;
      this.#catchUp();
    }
  }

  hear(stored: StoredDraft): void {
    this.#heard = stored;
    this.#catchUp();
  }

  #catchUp(): void {
    const heard = this.#heard;
    if (!heard || this.#writing > 0) return;
    this.#heard = undefined;
    const [base, theirs] = [this.#base, { text: heard.draft, attachments: heard.draft_attachments }];
    if (heard.draft_revision < this.#revision || same(base, theirs)) return;
    this.#base = theirs;
    this.#confirmed = theirs;
    this.changedElsewhere(base, theirs);
  }
}
