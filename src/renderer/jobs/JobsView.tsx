// All of a pane's jobs, and the output of one. It fills whatever hosts it.
import './jobs.css';
import type { ReactNode } from 'react';
import type { PanelProps } from '../panels/panel';
import { useUi, useWorkbench } from '../workbench';
import { chooseJob, returnKeyboard } from './actions';
import { JobOutput } from './JobOutput';
import { JobRow, keepKeyboard } from './JobRow';
import { useKeyboardRescue } from './use-keyboard-rescue';

export function JobsView({ pane, showing }: PanelProps): ReactNode {
  const workbench = useWorkbench();
  const blind = useUi((state) => state.app.os === 'windows');
  const chosen = useUi((state) => state.chosenJobs[pane.id]);
  const leave = (): void => returnKeyboard(workbench, pane.id);
  const clearButton = useKeyboardRescue(leave);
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
            {ended > 0 && (
              <button
                ref={clearButton}
                className="button small"
                onMouseDown={keepKeyboard}
                onClick={() => workbench.act('jobs.clear', { pane: pane.id })}
              >
                Clear ended
              </button>
            )}
          </div>
          <ul className="job-list" aria-label="Jobs">
            {pane.jobs.map((job) => (
              <JobRow
                key={job.key}
                pane={pane.id}
                job={job}
                current={job === shown}
                onOpen={() => chooseJob(workbench, pane.id, job.key)}
                onKeyboardLost={leave}
              />
            ))}
          </ul>
          <JobOutput key={shown.key} pane={pane.id} job={shown} showing={showing} />
        </>
      ) : (
        <div className="empty">
          <p>No jobs. Servers, watchers and other commands that an agent leaves running appear here.</p>
        </div>
      )}
    </div>
  );
}
