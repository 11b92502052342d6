import type { ReactNode } from 'react';
import type { MachineId } from '@shared/ids';
import type { Client } from '../client/client';
import type { Workbench } from './workbench';

/** What differs between the desktop window and a browser. */
export interface Surface {
  client: Client;
  /** Opens a link to another machine. */
  reach(machine: MachineId, home: Workbench): Client;
  /** Gives what to show over the panes. */
  started?(workbench: Workbench): ReactNode;
  /** Once it has fired, the workspace must not be drawn. */
  ended?: AbortSignal;
}
