import { Laptop, Server, ServerOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { machineName } from '@shared/api/machines';
import { Status } from '../../ui/Status';
import { commandItem, openContextMenu } from '../../workbench/dialogs/ContextMenu';
import { useUi, useWorkbench } from '../../workbench/workbench';

export function MachineHeading(): ReactNode {
  const workbench = useWorkbench();
  const machine = useUi((state) => state.machine);
  const onScreen = useUi((state) => state.onScreen);
  const Icon = machine ? (machine.state === 'lost' ? ServerOff : Server) : Laptop;
  const items = [
    ...(machine?.state === 'lost'
      ? [{ label: 'Connect', run: () => workbench.home.act('machines.connect', { id: machine.id }) }]
      : []),
    ...(machine ? [commandItem(workbench, 'machine.remove')] : []),
  ];
  return (
    <button
      className="sidebar-row machine-heading"
      aria-pressed={onScreen}
      title={machine?.problem ?? machine?.home ?? undefined}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => workbench.show()}
      onContextMenu={(event) =>
        openContextMenu(workbench, event, [items, [commandItem(workbench, 'machine.add')]])
      }
    >
      <Icon />
      <span className="clip">{machine ? machineName(machine) : 'This machine'}</span>
      {machine && machine.state !== 'connected' && (
        <span className="machine-state">
          {machine.approvals.length > 0 ? <Status status="needs_input" /> : machine.state}
        </span>
      )}
    </button>
  );
}
