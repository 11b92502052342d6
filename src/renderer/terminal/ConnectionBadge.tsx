// Says which machine a shell is on, wherever that is not this one.
import '../features/connections/connections.css';
import { Unplug } from 'lucide-react';
import { createElement, type ReactNode } from 'react';
import { LOCAL } from '@shared/connection';
import type { ShellState } from '@shared/state';
import { iconOf } from '../features/connections/place';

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
      {createElement(down ? Unplug : iconOf(connection), { 'aria-label': down ? 'not connected to' : 'on' })}
      <span className="clip">{connection}</span>
    </span>
  );
}
