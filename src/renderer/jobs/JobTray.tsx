// The jobs that a pane has running. With none, it takes no room.
import './jobs.css';
import type { ReactNode } from 'react';
import type { PaneId } from '@shared/ids';
import type { PaneState } from '@shared/state';
import { Modal } from '../ui/Modal';
import { useUi, useWorkbench } from '../workbench';
import { JobRow } from './JobRow';
import { JobsView } from './JobsView';

function JobsDialog({ id, chosen }: { id: PaneId; chosen: string }): ReactNode {
  const pane = useUi((state) => state.app.panes[id]);
  return (
    <Modal title="Background jobs" className="jobs-dialog">
      {pane ? <JobsView pane={pane} first={chosen} /> : <p className="empty">That pane has closed.</p>}
    </Modal>
  );
}

export function JobTray({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const running = pane.jobs.filter(({ state }) => state !== 'exited');
  if (running.length === 0) return null;
  return (
    <ul className="job-tray" aria-label="Running jobs" data-view={pane.view}>
      {running.map((job) => (
        <JobRow
          key={job.key}
          pane={pane.id}
          job={job}
          onOpen={() => workbench.set({ dialog: <JobsDialog id={pane.id} chosen={job.key} /> })}
        />
      ))}
    </ul>
  );
}
