// The jobs that a pane has running. With none, it takes no room.
import './jobs.css';
import type { ReactNode } from 'react';
import type { PaneId } from '@shared/ids';
import type { PaneState } from '@shared/state';
import { liveList } from '../../ui/live-list';
import { useAdded } from '../../workbench/added';
import { returnKeyboard } from '../../workbench/keyboard';
import type { PaneProps } from '../../workbench/outlets';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { JobLine, type JobLineProps } from './JobLine';

/** What extensions do when a job's row is clicked. The newest gets the clicks. */
export const jobOpeners = liveList<(key: string, pane: PaneState) => void>();

type Props = Omit<JobLineProps, 'ticking' | 'onControl' | 'onKeyboardLost'> & { pane: PaneId };

/** A job's line in the workspace. */
export function JobRow({ pane, ...line }: Props): ReactNode {
  const workbench = useWorkbench();
  const ticking = useUi((state) => state.pageVisible);
  return (
    <JobLine
      {...line}
      ticking={ticking}
      onControl={(operation) => workbench.client.call(operation, { pane, key: line.job.key })}
      onKeyboardLost={() => returnKeyboard(workbench, pane)}
    />
  );
}

export function JobTray({ pane }: PaneProps): ReactNode {
  const open = useAdded(jobOpeners).at(-1);
  const running = pane.jobs.filter(({ state }) => state !== 'exited');
  if (running.length === 0) return null;
  return (
    <ul className="job-tray" aria-label="Running jobs" data-view={pane.view}>
      {running.map((job) => (
        <JobRow key={job.key} pane={pane.id} job={job} onOpen={open && (() => open(job.key, pane))} />
      ))}
    </ul>
  );
}
