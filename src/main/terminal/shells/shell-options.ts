// What a `Shell` is built from.
import type { Remote } from '@shared/connection';
import type { ShellId } from '@shared/ids';
import type { Size } from '@shared/size';
import type { Guard, ShellState } from '@shared/state';
import type { Appearance } from '@shared/terminal/appearance';
import type { Sight } from '@system/processes/sight';
import type { LogStore } from '../../storage/database/log-store';
import type { Integration } from '../hooks/inject';
import type { ReaderPolicy } from '../output/readers';
import type { Transport, TransportEvents } from '../transport';

/** Finds out which process has a shell's terminal, and what it waits for. The shell has been quiet for `quietMs`. */
export type Look = (
  shell: Pick<Transport, 'pid' | 'device'> & { integration: Integration | undefined; state: ShellState },
  quietMs: number,
) => Promise<Sight>;

/** What runs in a shell, and where. */
export interface ShellProcess {
  program: string;
  remote: Remote | undefined;
  integration: Integration | undefined;
  guards: Guard[];
  size: Size;
  /** What an earlier run said of a durable shell that stands in for another. */
  standIn?: string | null;
  /** Starts the process. If it throws, so does the shell's constructor, and nothing is left behind. */
  connect(events: TransportEvents): Transport;
  look: Look;
}

export interface ShellOptions extends ShellProcess {
  id: ShellId;
  generation: number;
  cwd: string;
  scrollback: number;
  /** Tandem runs on Windows, where any terminal but a durable shell's is a ConPTY. */
  windows?: boolean;
  appearance(): Appearance;
  /** With none, its output never reaches the disk. */
  store?: LogStore;
  /** With one, the shell waits for its readers, and they miss no byte. Otherwise a slow reader gets a snapshot. */
  readers?: ReaderPolicy;
}
