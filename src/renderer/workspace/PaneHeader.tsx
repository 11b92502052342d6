import { Columns2, Rows2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import { CommandButton } from '../commands/CommandButton';
import { Status } from '../ui/Status';

export function PaneHeader({ pane }: { pane: PaneState }): ReactNode {
  return (
    <div className="pane-header">
      <span className="pane-title clip">{pane.title}</span>
      <span className="spacer" />
      {pane.status !== 'idle' && <Status status={pane.status} worded />}
      <CommandButton command="pane.splitRight" pane={pane} icon={Columns2} />
      <CommandButton command="pane.splitDown" pane={pane} icon={Rows2} />
      <CommandButton command="pane.close" pane={pane} icon={X} />
    </div>
  );
}
