// The jobs that a pane has running, each a link to its output in the panel. With none, it takes no room.
import './jobs.css';
import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import { useWorkbench } from '../workbench';
import { returnKeyboard, runningJobs, showJob } from './actions';
import { JobRow } from './JobRow';

export function JobTray({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const running = runningJobs(pane);
  if (running.length === 0) return null;
  return (
    <ul className="job-tray" aria-label="Running jobs" data-view={pane.view}>
      {running.map((job) => (
        <JobRow
          key={job.key}
          pane={pane.id}
          job={job}
          onOpen={() => showJob(workbench, pane.id, job.key)}
          onKeyboardLost={() => returnKeyboard(workbench, pane.id)}
        />
      ))}
    </ul>
  );
}
