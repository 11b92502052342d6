// Agent panes' conversations and transcripts.
import type { AttachmentRef } from '@shared/attachments';
import type { PaneId } from '@shared/ids';
import type { ContextUse, Entry, Message, Usage } from '@shared/transcript';
import type { Database, Sweeper } from './database';
import { PADDING_BYTES } from './migrations';
import { toRow } from './rows';
import { TableStore } from './table-store';

export interface ConversationRecord {
  draft: string;
  draftAttachments: AttachmentRef[];
  /** The base64 that the provider's conversation holds. */
  inlineBytes: number;
  /** The pages of the PDFs among that. */
  inlinePages: number;
  mode: string | null;
  usage: Usage;
  context: ContextUse | null;
  /** The last message has had no whole answer: its turn is under way, or failed. */
  unanswered: boolean;
  queue: Message[];
}

/** A pane's own transcript, if `subagent` is 0, or else that one's steps. */
export interface Thread {
  pane: PaneId;
  subagent: number;
}

export interface EntryRange {
  before: number;
  after: number;
  kind: Entry['kind'] | undefined;
  limit: number;
  /** Which end of the range to take from. */
  from: 'start' | 'end';
}

type ConversationRow = Pick<ConversationRecord, 'draft' | 'mode'> & {
  [K in keyof Usage]-?: number | null;
} & {
  unanswered: number;
  queue: string;
  draft_attachments: string;
  inline_bytes: number;
  inline_pages: number;
  context: string | null;
};
type EntryRow = Pick<Entry, 'id' | 'kind' | 'ms' | 'text'> & { detail: string };

const TABLES = ['entries', 'conversations', 'subagents', 'attachment_uses'];
/** A transcript is deleted this many entries at a time, since a long one would hold up every shell. */
const SWEPT_ENTRIES = 100;

export class ConversationStore extends TableStore {
  /** The panes whose conversations are being deleted. */
  readonly #doomed = new Set<PaneId>();

  constructor(database: Database) {
    super(database);
    database.addSweeper(() => this.#nextToSweep());
  }

  record(pane: PaneId): ConversationRecord {
    const [row] = this.database.all<ConversationRow>('SELECT * FROM conversations WHERE block_id = ?', pane);
    return {
      draft: row?.draft ?? '',
      draftAttachments: JSON.parse(row?.draft_attachments ?? '[]') as AttachmentRef[],
      inlineBytes: row?.inline_bytes ?? 0,
      inlinePages: row?.inline_pages ?? 0,
      mode: row?.mode ?? null,
      usage: {
        cost_usd: row?.cost_usd ?? undefined,
        input_tokens: row?.input_tokens ?? undefined,
        output_tokens: row?.output_tokens ?? undefined,
      },
      context: JSON.parse(row?.context ?? 'null') as ContextUse | null,
      unanswered: row?.unanswered === 1,
      queue: JSON.parse(row?.queue ?? '[]') as Message[],
    };
  }

  save(pane: PaneId, { usage, ...record }: ConversationRecord): void {
    const { cost_usd = null, input_tokens = null, output_tokens = null } = usage;
    this.database.write(
      `conversation ${pane}`,
      `REPLACE INTO conversations VALUES (@pane, @draft, @draftAttachments, @inlineBytes, @mode, @cost_usd,
         @input_tokens, @output_tokens, @unanswered, @queue, @inlinePages, @context)`,
      toRow({ ...record, pane, cost_usd, input_tokens, output_tokens }),
    );
  }

  /** In the order taken, so from the end that is newest first. */
  entries({ pane, subagent }: Thread, { before, after, kind, limit, from }: EntryRange): Entry[] {
    return this.database
      .all<EntryRow>(
        `SELECT id, kind, ms, text, detail FROM entries
         WHERE block_id = @pane AND subagent = @subagent AND id < @before AND id > @after
           ${kind ? 'AND kind = @kind' : ''}
         ORDER BY id ${from === 'end' ? 'DESC' : 'ASC'} LIMIT @limit`,
        { pane, subagent, before, after, kind: kind ?? null, limit },
      )
      .map(({ detail, ...entry }) => ({ ...entry, ...(JSON.parse(detail) as Partial<Entry>) }));
  }

  hasMessage(pane: PaneId, messageId: string): boolean {
    const sql = 'SELECT 1 FROM entries WHERE block_id = ? AND message_id = ?';
    return this.database.all(sql, pane, messageId).length > 0;
  }

  /** Writes now or not at all, and drops the entries up to `dropTo`. */
  saveEntries(
    { pane, subagent }: Thread,
    entries: readonly { entry: Entry; messageId: string | undefined }[],
    dropTo: number,
  ): boolean {
    return this.database.attempt(() => {
      for (const { entry, messageId = null } of entries) {
        const { id, kind, ms, text, ...detail } = entry;
        const padding = entry.tool?.shared ? Buffer.alloc(PADDING_BYTES) : null;
        this.database.run(
          `INSERT INTO entries VALUES (@pane, @subagent, @id, @kind, @ms, @messageId, @padding, @text, @detail)
           ON CONFLICT (block_id, subagent, id) DO UPDATE SET padding = @padding, text = @text, detail = @detail`,
          { pane, subagent, id, kind, ms, messageId, padding, text, detail: JSON.stringify(detail) },
        );
      }
      const drop = 'DELETE FROM entries WHERE block_id = ? AND subagent = ? AND id <= ?';
      this.database.run(drop, pane, subagent, dropTo);
    });
  }

  /** Deletes the conversations of all panes but these. */
  keepOnly(panes: readonly PaneId[]): void {
    const stored = this.database.all<{ pane: PaneId }>(
      'SELECT block_id AS pane FROM conversations UNION SELECT block_id FROM subagents',
    );
    const kept = new Set(panes);
    for (const { pane } of stored) if (!kept.has(pane)) this.#doomed.add(pane);
    this.database.sweepSoon();
  }

  /** Entries go first: the other rows are how the next start finds what a crash left. */
  #nextToSweep(): ReturnType<Sweeper> {
    for (const pane of this.#doomed) {
      const table = TABLES.find(
        (name) => this.database.all(`SELECT 1 FROM ${name} WHERE block_id = ? LIMIT 1`, pane).length > 0,
      );
      if (table)
        return () =>
          this.database.run(`DELETE FROM ${table} WHERE block_id = ? LIMIT ?`, pane, SWEPT_ENTRIES);
      this.#doomed.delete(pane);
    }
    return undefined;
  }
}
