// The grant that lets a pane's `tandem` command manage the others: its question, and its mark in the pane's header.
import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import { hasAgent } from '../../workbench/current';
import { FormDialog } from '../../workbench/dialogs/FormDialog';
import type { Workbench } from '../../workbench/workbench';

export function toggleManager(workbench: Workbench, pane: PaneState): void {
  const { id, title } = pane;
  if (pane.manager) return workbench.act('panes.update', { id, manager: false });
  if (hasAgent(pane))
    return workbench.set({ error: 'An agent’s pane cannot manage others. Allow it teamwork instead.' });
  workbench.set({
    dialog: (
      <FormDialog
        title={`Let “${title}” manage your other panes?`}
        action="Allow"
        onSubmit={() => workbench.client.call('panes.update', { id, manager: true })}
      >
        <p>
          The <code>tandem</code> command there can then read, type into, open, rename, focus and close the
          panes of every workspace, except private ones.
        </p>
        <p>
          <strong>Any other program that runs in this pane or its drawer can do the same,</strong> such as a
          build script. Only while an agent that Tandem recognises runs there is this suspended.
        </p>
        <p className="muted">It never covers approvals, pairing or extensions. End it in the pane’s menu.</p>
      </FormDialog>
    ),
  });
}

export function ManagerMark({ pane: { manager } }: { pane: PaneState }): ReactNode {
  const text = manager === 'active' ? 'Manages panes' : 'Managing suspended';
  return (
    manager && (
      <span
        className="pane-company"
        data-active={manager === 'active' || undefined}
        title={
          manager === 'active' ? 'Programs here can manage your other panes' : 'An agent is running here'
        }
      >
        <Wrench />
        <span className="clip">{text}</span>
      </span>
    )
  );
}
