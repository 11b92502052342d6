// The line under a shell whose connection is being made, or is down.
import { RotateCw, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ShellState } from '@shared/state';
import { Status } from '../ui/Status';

interface Props {
  shell: ShellState;
  onReconnect: () => void;
  /** Shown after its button. */
  children?: ReactNode;
}

export const isUnconnected = (shell: ShellState): boolean => shell.connecting || shell.disconnected !== null;

export function ConnectionStrip({ shell, onReconnect, children }: Props): ReactNode {
  if (shell.connecting)
    return (
      <output className="pane-strip">
        <Status status="working" />
        Connecting to {shell.connection}…
      </output>
    );
  return (
    <div className="pane-strip" role="alert">
      <Unplug className="problem" />
      <p>
        {shell.disconnected} {shell.exitCode === null && 'The shell keeps running.'}
      </p>
      <button className="button small" onMouseDown={(event) => event.preventDefault()} onClick={onReconnect}>
        <RotateCw /> Reconnect
      </button>
      {children}
    </div>
  );
}
