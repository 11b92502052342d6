// How the page speaks of where a pane is.
import { Container, Laptop, type LucideIcon, Server, SquareTerminal } from 'lucide-react';
import { LOCAL } from '@shared/connection';
import type { PaneState } from '@shared/state';

export function iconOf(connection: string): LucideIcon {
  if (connection === LOCAL) return Laptop;
  if (connection.startsWith('wsl://')) return SquareTerminal;
  return connection.includes('://') ? Container : Server;
}

/** Nothing for a pane whose directory is on another machine. */
export const localFolder = (pane: PaneState | undefined): string | undefined =>
  pane?.connection === LOCAL ? pane.cwd : undefined;
