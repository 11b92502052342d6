// All of a pane's jobs, and the output of one. It fills whatever hosts it.
import './jobs.css';
import { type ReactNode, useState } from 'react';
import type { PaneState } from '@shared/state';
import { useUi, useWorkbench } from '../workbench';
import { JobOutput } from './JobOutput';
import { JobRow } from './JobRow';

/** `first` is the key of the job to show at first, in place of the newest. */
export function JobsView({ pane, first }: { pane: PaneState; first?: string }): ReactNode {
  const workbench = useWorkbench();
  const blind = useUi((state) => state.app.os === 'windows');
  const [chosen, setChosen] = useState(first);
  const shown = pane.jobs.find(({ key }) => key === chosen) ?? pane.jobs.at(-1);
  const ended = pane.jobs.filter(({ state }) => state === 'exited').length;
  return (
    <div className="jobs-view">
      {blind && (
        <p className="job-note">
          On Windows, Tandem cannot see an agent’s processes. It lists only the jobs that it runs or is told
          of, and cannot pause them.
        </p>
      )}
      {shown ? (
        <>
          <div className="job-bar">
            <span className="muted spacer">
              {pane.jobs.length - ended} running, {ended} ended
            </span>
            <button
              className="button small"
              disabled={ended === 0}
              onClick={() => workbench.act('jobs.clear', { pane: pane.id })}
            >
              Clear ended
            </button>
          </div>
          <ul className="job-list" aria-label="Jobs">
            {pane.jobs.map((job) => (
              <JobRow
                key={job.key}
                pane={pane.id}
                job={job}
                current={job === shown}
                onOpen={() => setChosen(job.key)}
              />
            ))}
          </ul>
          <JobOutput key={shown.key} pane={pane.id} job={shown} />
        </>
      ) : (
        <div className="empty">
          <p>No jobs. Servers, watchers and other commands that an agent leaves running appear here.</p>
        </div>
      )}
    </div>
  );
}
