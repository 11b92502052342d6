// The one row of facts about this data folder.
import { randomBytes } from 'node:crypto';
import type { WorkspaceId } from '@shared/ids';
import type { Database } from './database';

export interface InstanceRecord {
  /** Panes' tokens are derived from it, which is why they last across restarts. */
  tokenSecret: string;
  /** The ports last used, or 0. */
  localPort: number;
  remotePort: number;
  activeWorkspace: WorkspaceId | null;
}

export class InstanceStore {
  readonly #database: Database;
  #record: InstanceRecord;

  constructor(database: Database) {
    this.#database = database;
    const [stored] = database.all<InstanceRecord>(
      `SELECT token_secret AS tokenSecret, local_port AS localPort, remote_port AS remotePort,
              active_workspace_id AS activeWorkspace FROM instance`,
    );
    this.#record = stored ?? {
      tokenSecret: randomBytes(32).toString('hex'),
      localPort: 0,
      remotePort: 0,
      activeWorkspace: null,
    };
    if (!stored) this.update({});
  }

  get record(): Readonly<InstanceRecord> {
    return this.#record;
  }

  update(changes: Partial<InstanceRecord>): void {
    this.#record = { ...this.#record, ...changes };
    this.#database.save('instance', () =>
      this.#database.run(
        'REPLACE INTO instance VALUES (1, @tokenSecret, @localPort, @remotePort, @activeWorkspace)',
        this.#record,
      ),
    );
  }
}
