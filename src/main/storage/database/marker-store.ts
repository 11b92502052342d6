// The markers of shells whose processes may still be alive. What is here at start-up was left by a crash.
import { TableStore } from './table-store';

export class MarkerStore extends TableStore {
  all(): { marker: string; connection: string }[] {
    return this.database.all('SELECT marker, connection FROM markers');
  }

  add(marker: string, connection: string): void {
    this.database.write(
      `marker ${marker}`,
      'REPLACE INTO markers (marker, connection) VALUES (?, ?)',
      marker,
      connection,
    );
  }

  /** The processes, each as its pid and start time, that were last seen to belong to each marker. */
  sightings(): { marker: string; seen: string[] }[] {
    return this.database
      .all<{ marker: string; seen: string }>("SELECT marker, seen FROM markers WHERE seen != ''")
      .map(({ marker, seen }) => ({ marker, seen: seen.split(' ') }));
  }

  setSightings(marker: string, seen: readonly string[]): void {
    const sql = 'UPDATE markers SET seen = ? WHERE marker = ?';
    this.database.write(`sightings ${marker}`, sql, seen.join(' '), marker);
  }

  delete(marker: string): void {
    this.database.write(`marker ${marker}`, 'DELETE FROM markers WHERE marker = ?', marker);
  }
}
