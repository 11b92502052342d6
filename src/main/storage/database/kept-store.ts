// The closed panes whose transcripts are kept. The transcripts themselves stay where they were, under the panes' ids.
import type { PaneId } from '@shared/ids';
import type { LaunchOptions } from '@shared/launch';
import { fromRow, type Row, upsert } from './rows';
import { TableStore } from './table-store';

export interface KeptTranscript {
  id: PaneId;
  provider: string;
  conversationId: string | null;
  cwd: string;
  /** The main checkout of its repository, or else its folder. */
  project: string;
  /** When its last entry was made. */
  updatedMs: number;
  closedMs: number;
  reopenings: number;
  private: boolean;
  launch: LaunchOptions;
  title: string;
  firstMessage: string;
}

export class KeptStore extends TableStore {
  all(): KeptTranscript[] {
    const rows = this.database.all<Row<KeptTranscript>>(
      `SELECT id, provider, conversation_id AS conversationId, cwd, project, updated_ms AS updatedMs,
              closed_ms AS closedMs, reopenings, private, launch, title, first_message AS firstMessage
       FROM kept_transcripts`,
    );
    return rows.map((row) => fromRow(row, ['private'], ['launch']));
  }

  save(kept: KeptTranscript): void {
    this.database.write(`kept ${kept.id}`, ...upsert('kept_transcripts', { ...kept }));
  }

  delete(id: PaneId): void {
    this.database.write(`kept ${id}`, 'DELETE FROM kept_transcripts WHERE id = ?', id);
  }
}
