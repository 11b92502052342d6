import type { DeviceId, MachineId } from '@shared/ids';
import { upsert } from './rows';
import { TableStore } from './table-store';

export interface MachineRecord {
  id: MachineId;
  connection: string;
  home: string | null;
  /** The device that this Tandem is there, and its token. Null until it has signed in. */
  device_id: DeviceId | null;
  token: string | null;
}

export class MachineStore extends TableStore {
  all(): MachineRecord[] {
    return this.database.all('SELECT id, connection, home, device_id, token FROM machines ORDER BY rowid');
  }

  save(machine: MachineRecord): void {
    this.database.write(`machine ${machine.id}`, ...upsert('machines', { ...machine }));
  }

  delete(id: MachineId): void {
    this.database.write(`machine ${id}`, 'DELETE FROM machines WHERE id = ?', id);
  }
}
