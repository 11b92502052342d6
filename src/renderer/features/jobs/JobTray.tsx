// The jobs that a pane has running, under what extensions show there. With nothing to show, it takes no room.
import './jobs.css';
import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { PaneExtras } from '../extensions/PaneExtras';
import { returnKeyboard, runningJobs } from './actions';
import { JobRow } from './JobRow';

export function JobTray({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const open = useUi((state) => state.contributions.jobOpeners.at(-1));
  const running = runningJobs(pane);
  return (
    <>
      <PaneExtras pane={pane} />
      {running.length > 0 && (
        <ul className="job-tray" aria-label="Running jobs" data-view={pane.view}>
          {running.map((job) => (
            <JobRow
              key={job.key}
              pane={pane.id}
              job={job}
              onOpen={open && (() => open(job.key, pane))}
              onKeyboardLost={() => returnKeyboard(workbench, pane.id)}
            />
          ))}
        </ul>
      )}
    </>
  );
}
