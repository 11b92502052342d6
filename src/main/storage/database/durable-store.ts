// Durable shells that may still be alive, and how far each one's output has been taken in.
import type { PaneId } from '@shared/ids';
import { TableStore } from './table-store';

export interface DurableRecord {
  /** Of its folder and its tmux server. */
  name: string;
  /** Null once the shell is to be ended, which waits for as long as its host cannot be reached. */
  pane: PaneId | null;
  connection: string;
  marker: string;
  /** In its spool, of the first byte that the stored log has not seen. */
  position: number;
  /** What Tandem knew of the shell at that position, as JSON. */
  known: string;
}

export class DurableStore extends TableStore {
  all(): DurableRecord[] {
    return this.database.all(
      'SELECT name, block_id AS pane, connection, marker, position, known FROM durables',
    );
  }

  save(record: DurableRecord): void {
    const sql = 'REPLACE INTO durables VALUES (@name, @pane, @connection, @marker, @position, @known)';
    this.database.write(`durable ${record.name}`, sql, record);
  }

  /** Makes the shell's pane durable, or makes that pane. Nothing says whether a lost pane was private, so it is. */
  givePane({ pane, connection }: DurableRecord, cwd: string): void {
    this.database.write(
      `pane ${pane}`,
      `INSERT INTO blocks (id, kind, cwd, connection, durable, private, drawer_ratio)
       VALUES (@pane, 'term', @cwd, @connection, 1, 1, 0.4)
       ON CONFLICT (id) DO UPDATE SET durable = 1, connection = @connection`,
      { pane, connection, cwd },
    );
  }

  /** Only from `LogStore.writing`, so that the log and the position are stored together or not at all. */
  advance(name: string, position: number, known: string): void {
    this.database.run('UPDATE durables SET position = ?, known = ? WHERE name = ?', position, known, name);
  }

  delete(name: string): void {
    this.database.write(`durable ${name}`, 'DELETE FROM durables WHERE name = ?', name);
  }
}
