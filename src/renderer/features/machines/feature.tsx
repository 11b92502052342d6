// Other machines: adding and removing them, their headings in the sidebar, and what to do when one is lost.
import './machines.css';
import { machineName } from '@shared/api/machines';
import { FormDialog } from '../../workbench/dialogs/FormDialog';
import type { Feature, Workbench } from '../../workbench/workbench';
import { AddMachine } from './AddMachine';
import { MachineCard } from './MachineCard';
import { MachineHeading } from './MachineHeading';

function askToRemove({ state: { machine }, home }: Workbench): void {
  if (!machine) return home.set({ error: 'Go to the machine that you want to remove first.' });
  const remove = async (): Promise<void> => {
    const { note } = await home.client.call('machines.remove', { id: machine.id });
    if (note) home.set({ warning: note });
  };
  home.set({
    dialog: (
      <FormDialog title={`Remove ${machineName(machine)}?`} action="Remove" danger onSubmit={remove}>
        <p>Its shells and agents go on running. This machine's sign-in there is revoked.</p>
      </FormDialog>
    ),
  });
}

export const machines = {
  commands: {
    'machine.add': (workbench) => workbench.set({ dialog: <AddMachine /> }),
    'machine.remove': askToRemove,
  },
  outlets: { sidebarMachine: MachineHeading, overPanes: MachineCard },
} satisfies Feature;
