// What the person has seen of each checkout's changes, and their comments on them.
import { fromRow, type Row, upsert } from './rows';
import { TableStore } from './table-store';

export interface ReviewRecord {
  /** The checkout's top folder. */
  id: string;
  /** Each file that has a tick, with the version that got it. */
  viewed: [name: string, version: string][];
  /** Snapshots of the files: when the person last looked, and around the last turn. */
  looked: string | null;
  turnStart: string | null;
  turnEnd: string | null;
}

export interface CommentRecord {
  id: string;
  checkout: string;
  file: string;
  /** Its lines in `basis`. */
  line: number;
  endLine: number;
  removed: boolean;
  text: string;
  sent: boolean;
  resolved: boolean;
  /** The file's text when the comment was written. */
  basis: string;
}

export class ReviewStore extends TableStore {
  of(checkout: string): ReviewRecord {
    const sql =
      'SELECT id, viewed, looked, turn_start AS turnStart, turn_end AS turnEnd FROM reviews WHERE id = ?';
    const [row] = this.database.all<Row<ReviewRecord>>(sql, checkout);
    return row
      ? fromRow(row, [], ['viewed'])
      : { id: checkout, viewed: [], looked: null, turnStart: null, turnEnd: null };
  }

  save(record: ReviewRecord): void {
    this.database.write(`review ${record.id}`, ...upsert('reviews', { ...record }));
  }

  /** Oldest first. */
  comments(checkout: string): CommentRecord[] {
    const sql = `SELECT id, checkout, file, line, end_line AS endLine, removed, text, sent, resolved, basis
      FROM comments WHERE checkout = ? ORDER BY rowid`;
    return this.database
      .all<Row<CommentRecord>>(sql, checkout)
      .map((row) => fromRow(row, ['removed', 'sent', 'resolved']));
  }

  saveComment(record: CommentRecord): void {
    this.database.write(`comment ${record.id}`, ...upsert('comments', { ...record }));
  }

  deleteComment(id: string): void {
    this.database.write(`comment ${id}`, 'DELETE FROM comments WHERE id = ?', id);
  }

  forget(checkout: string): void {
    this.database.save(`forget review ${checkout}`, () => {
      this.database.run('DELETE FROM reviews WHERE id = ?', checkout);
      this.database.run('DELETE FROM comments WHERE checkout = ?', checkout);
    });
  }
}
