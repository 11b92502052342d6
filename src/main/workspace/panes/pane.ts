import { LOCAL, parseConnection } from '@shared/connection';
import type { PaneId } from '@shared/ids';
import type { PaneRecord } from '../../storage/database/block-store';
import type { Shell } from '../../terminal/shells/shell';
import type { RemotePlace } from '../../terminal/shells/sources';

/** Nothing for a pane on this machine. */
export function remotePlaceOf(record: PaneRecord): RemotePlace | undefined {
  const connection = parseConnection(record.connection);
  return connection && { connection, cwd: record.remoteCwd ?? undefined };
}

/**
 * An open pane: its stored record and its two shells, which only `Panes` replaces. Whatever else is known of a pane is
 * kept by the feature that knows it, in a map whose key is this object. Reopen makes a new one, so all that starts afresh.
 */
export class Pane {
  /** A terminal pane's own shell. It stays after its exit, and is absent only if it could not start. */
  readonly shell: Shell | undefined;
  readonly sharedShell: Shell | undefined;

  constructor(readonly record: PaneRecord) {}

  get id(): PaneId {
    return this.record.id;
  }

  /** As it is shown: on its connection. */
  get cwd(): string {
    return this.record.connection === LOCAL ? this.record.cwd : (this.record.remoteCwd ?? '~');
  }

  /** It is a conversation, or was opened for an agent's text interface. */
  get hasAgent(): boolean {
    return this.record.view === 'agent' || this.record.provider !== null;
  }

  /** The agent that it is for, or that the person has typed into it. */
  get agent(): string | null {
    return this.record.typedAgent?.id ?? this.record.provider;
  }

  get outlivesQuit(): boolean {
    return this.record.durable && this.shell?.running === true && this.shell.durability !== undefined;
  }
}
