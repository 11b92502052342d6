// A job's output in the workspace, where the whole file can be opened.
import type { ReactNode } from 'react';
import type { JobSummary } from '@shared/api/jobs';
import type { PaneId } from '@shared/ids';
import { useWorkbench } from '../../workbench/workbench';
import { JobTail } from './JobTail';

interface Props {
  pane: PaneId;
  job: JobSummary;
  showing: boolean;
}

export function JobOutput({ pane, job, showing }: Props): ReactNode {
  const workbench = useWorkbench();
  const { key, output_path: path } = job;
  const openFile = (): void => {
    if (path) workbench.act('editor.open', { path });
  };
  return (
    <JobTail
      job={job}
      showing={showing}
      read={(from) => workbench.client.call('jobs.output', { pane, key, from })}
    >
      <button className="button small" onClick={openFile}>
        Open full output
      </button>
    </JobTail>
  );
}
