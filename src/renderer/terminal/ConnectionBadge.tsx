// Says which machine a shell is on, wherever that is not this one.
import './connection-badge.css';
import { Container, Laptop, type LucideIcon, Server, SquareTerminal, Unplug } from 'lucide-react';
import { createElement, type ReactNode } from 'react';
import { LOCAL } from '@shared/connection';
import type { ShellState } from '@shared/state';

export function connectionIcon(connection: string): LucideIcon {
  if (connection === LOCAL) return Laptop;
  if (connection.startsWith('wsl://')) return SquareTerminal;
  return connection.includes('://') ? Container : Server;
}

export function ConnectionBadge({
  connection,
  shell,
}: {
  connection: string;
  shell: ShellState | null;
}): ReactNode {
  if (connection === LOCAL) return null;
  const down = Boolean(shell?.disconnected) && !shell?.connecting;
  return (
    <span
      className="connection-badge"
      data-down={down || undefined}
      title={shell?.disconnected ?? `On ${connection}`}
    >
      {createElement(down ? Unplug : connectionIcon(connection), {
        'aria-label': down ? 'not connected to' : 'on',
      })}
      <span className="clip">{connection}</span>
    </span>
  );
}
