import type { DeviceSummary } from '@shared/api/devices';
import type { DeviceId } from '@shared/ids';
import { TableStore } from './table-store';

export interface DeviceRecord extends DeviceSummary {
  token_sha256: string;
  /** Whether it needs the remote listener. Null for one that has not called since before this was kept. */
  remote: 0 | 1 | null;
}

export class DeviceStore extends TableStore {
  all(): DeviceRecord[] {
    return this.database.all(
      `SELECT id AS device_id, name, token_sha256, grant_name AS "grant", paired_ms, seen_ms, remote
       FROM devices ORDER BY paired_ms`,
    );
  }

  save(device: DeviceRecord): void {
    const sql =
      'REPLACE INTO devices VALUES (@device_id, @name, @token_sha256, @grant, @paired_ms, @seen_ms, @remote)';
    this.database.write(`device ${device.device_id}`, sql, device);
  }

  delete(id: DeviceId): void {
    this.database.write(`device ${id}`, 'DELETE FROM devices WHERE id = ?', id);
  }
}
