// The one row of facts about this data folder.
import { randomBytes } from 'node:crypto';
import type { KeptWindow } from '@shared/api/app';
import type { MachineId, WorkspaceId } from '@shared/ids';
import type { Database } from './database';
import { fromRow, type Row, toRow } from './rows';
import { TableStore } from './table-store';

export interface InstanceRecord {
  /** Panes' tokens are derived from it, which is why they last across restarts. */
  tokenSecret: string;
  /** The ports last used, or 0. */
  localPort: number;
  remotePort: number;
  activeWorkspace: WorkspaceId | null;
  /** The other machine that is shown in its place. */
  activeMachine: MachineId | null;
  /** The introduction has been dismissed. */
  welcomed: boolean;
  /** The user has been told that closing the window does not quit. */
  closeExplained: boolean;
  /** Never empty. */
  windows: KeptWindow[];
  /** Where the data folder was at the last start, by which a copy of it is recognised. */
  folder: string | null;
}

function firstRecord(): InstanceRecord {
  return {
    tokenSecret: randomBytes(32).toString('hex'),
    localPort: 0,
    remotePort: 0,
    activeWorkspace: null,
    activeMachine: null,
    welcomed: false,
    closeExplained: false,
    windows: [{ width: 1200, height: 780, maximized: false, place: '' }],
    folder: null,
  };
}

export class InstanceStore extends TableStore {
  #record: InstanceRecord;

  constructor(database: Database) {
    super(database);
    const [stored] = database.all<Row<InstanceRecord>>(
      `SELECT token_secret AS tokenSecret, local_port AS localPort, remote_port AS remotePort,
              active_workspace_id AS activeWorkspace, welcomed, close_explained AS closeExplained,
              folder, active_machine_id AS activeMachine, windows
       FROM instance`,
    );
    this.#record = stored
      ? fromRow<InstanceRecord>(stored, ['welcomed', 'closeExplained'], ['windows'])
      : firstRecord();
    if (!stored) this.update({});
  }

  get record(): Readonly<InstanceRecord> {
    return this.#record;
  }

  update(changes: Partial<InstanceRecord>): void {
    this.#record = { ...this.#record, ...changes };
    this.database.write(
      'instance',
      `REPLACE INTO instance VALUES (1, @tokenSecret, @localPort, @remotePort, @activeWorkspace, @welcomed,
         @closeExplained, @folder, @activeMachine, @windows)`,
      toRow(this.#record),
    );
  }
}
