// Keeps the transcripts of closed panes for a time, and has every other transcript that no pane owns deleted.
import type { PaneId } from '@shared/ids';
import { DEFAULT_PROVIDER, providerName } from '@shared/providers';
import type { KeptTranscript } from '../../storage/database/kept-store';
import type { Store } from '../../storage/database/store';
import type { PaneLifecycle } from '../../workspace/panes/lifecycle';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import { mergedOptions, projectOf, realFolder } from '../projects';
import { FIRST_MESSAGE_CHARS } from '../providers/record-files';
import { Transcript } from '../transcript/transcript';

export const KEPT_MS = 30 * 86_400_000;
const SWEEP_EVERY_MS = 3_600_000;

export class KeptTranscripts {
  readonly #kept: Map<PaneId, KeptTranscript>;
  /** Transcripts that are being written for panes which are not open yet. */
  readonly #arriving = new Set<PaneId>();
  readonly #timer = setInterval(() => this.sweep(), SWEEP_EVERY_MS);

  constructor(private readonly options: { store: Store; panes: Panes; lifecycle: PaneLifecycle }) {
    const { store, panes } = options;
    this.#kept = new Map(store.kept.all().map((kept) => [kept.id, kept]));
    // This comes before the pane's own row is deleted, so no crash leaves a transcript with neither.
    panes.closed.on((pane) => this.#keep(pane));
    panes.opened.on(({ id }) => this.#drop(id));
    panes.deleted.on(() => this.sweep());
    store.database.closing.on(() => {
      clearInterval(this.#timer);
      this.sweep(Date.now(), []);
    });
    this.sweep();
  }

  get all(): KeptTranscript[] {
    return [...this.#kept.values()];
  }

  /** The panes that are open, or may be again. */
  get owners(): PaneId[] {
    return this.#owners(this.options.lifecycle.reopenable);
  }

  /** The transcript of `id` is not deleted during `work`, although no pane has it yet. */
  async sparing<T>(id: PaneId, work: () => Promise<T>): Promise<T> {
    this.#arriving.add(id);
    try {
      return await work();
    } finally {
      this.#arriving.delete(id);
    }
  }

  delete(ids: readonly PaneId[]): void {
    for (const id of ids) this.#drop(id);
    this.options.lifecycle.forget(ids);
  }

  sweep(now = Date.now(), reopenable = this.options.lifecycle.reopenable): void {
    for (const { id, closedMs } of this.all) if (closedMs + KEPT_MS <= now) this.#drop(id);
    const { blocks, conversations } = this.options.store;
    // At a start and at Quit, panes are in the store and not open.
    conversations.keepOnly([...blocks.panes().map(({ id }) => id), ...this.#owners(reopenable)]);
  }

  #owners(reopenable: readonly PaneId[]): PaneId[] {
    return [
      ...this.options.panes.all.map(({ id }) => id),
      ...reopenable,
      ...this.#kept.keys(),
      ...this.#arriving,
    ];
  }

  #drop(id: PaneId): void {
    if (this.#kept.delete(id)) this.options.store.kept.delete(id);
  }

  #keep({ id, record }: Pane): void {
    if (record.view !== 'agent') return;
    const { store } = this.options;
    const transcript = new Transcript(id, store.conversations);
    const [first] = transcript.page({ after: 0, kind: 'user', limit: 1 }).entries;
    if (!first) return;
    const provider = record.provider ?? DEFAULT_PROVIDER;
    const kept: KeptTranscript = {
      id,
      provider,
      conversationId: record.conversationId,
      cwd: realFolder(record.cwd),
      project: record.worktree?.repository ?? projectOf(record.cwd),
      updatedMs: transcript.last()?.ms ?? first.ms,
      closedMs: Date.now(),
      reopenings: record.reopenings,
      private: record.private,
      launch: mergedOptions(record.launch, { mode: store.conversations.record(id).mode ?? undefined }),
      // A title that Tandem made from the task, or from nothing but the provider, says no more than the first message.
      title:
        record.title === null || (record.title.includes(providerName(provider)) && record.titleGenerated)
          ? ''
          : record.title,
      firstMessage: first.text.slice(0, FIRST_MESSAGE_CHARS).toWellFormed(),
    };
    this.#kept.set(id, kept);
    store.kept.save(kept);
  }
}
