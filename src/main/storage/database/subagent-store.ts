// Panes' subagents. Their steps are entries, and all of it goes with the pane's conversation.
import type { SubagentSummary } from '@shared/api/subagents';
import type { PaneId } from '@shared/ids';
import { TableStore } from './table-store';

export interface SubagentRecord {
  /** Counts up from 1 in each pane. */
  id: number;
  label: string;
  state: SubagentSummary['state'];
  error: string | null;
}

export class SubagentStore extends TableStore {
  of(pane: PaneId): SubagentRecord[] {
    return this.database.all<SubagentRecord>(
      'SELECT id, label, state, error FROM subagents WHERE block_id = ? ORDER BY id',
      pane,
    );
  }

  save(pane: PaneId, { id, label, state, error }: SubagentRecord): void {
    const sql = 'REPLACE INTO subagents VALUES (?, ?, ?, ?, ?)';
    this.database.write(`subagent ${pane} ${id}`, sql, pane, id, label, state, error);
  }

  delete(pane: PaneId, id: number): void {
    this.database.save(`subagent ${pane} ${id}`, () => {
      this.database.run('DELETE FROM subagents WHERE block_id = ? AND id = ?', pane, id);
      this.database.run('DELETE FROM entries WHERE block_id = ? AND subagent = ?', pane, id);
    });
  }
}
