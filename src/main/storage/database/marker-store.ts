// The markers of shells whose processes may still be alive. What is here at start-up was left by a crash.
import { TableStore } from './table-store';

export class MarkerStore extends TableStore {
  all(): { marker: string; connection: string }[] {
    return this.database.all('SELECT marker, connection FROM markers');
  }

  add(marker: string, connection: string): void {
    this.database.write(`marker ${marker}`, 'REPLACE INTO markers VALUES (?, ?)', marker, connection);
  }

  delete(marker: string): void {
    this.database.write(`marker ${marker}`, 'DELETE FROM markers WHERE marker = ?', marker);
  }
}
