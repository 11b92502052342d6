import type { ClientApi, ViewsApi } from 'tandem-extension';
import type { JobSummary } from '@shared/api/jobs';
import type { PaneId } from '@shared/ids';
import { addTo } from '../../ui/live-list';
import { type Feature, useUi, useWorkbench } from '../../workbench/workbench';
import { JobTail } from './JobTail';
import { jobOpeners, JobRow, JobTray } from './JobTray';

export const jobs = { outlets: { paneActivity: JobTray } } satisfies Feature;

function useJob(pane: string, key: string): JobSummary | undefined {
  return useUi((state) => state.app.panes[pane as PaneId]?.jobs.find((job) => job.key === key));
}

/** The jobs' part of the extension API, which takes ids where the page's own components take records. */
export const jobsApi: Pick<ClientApi, 'onOpenJob'> & Omit<ViewsApi['views'], 'Terminal'> = {
  onOpenJob: (open) => addTo(jobOpeners, open),
  JobRow({ pane, job: key, current, onOpen }) {
    const job = useJob(pane, key);
    return job && <JobRow pane={pane as PaneId} job={job} current={current} onOpen={onOpen} />;
  },
  JobOutput({ pane, job: key, showing }) {
    const job = useJob(pane, key);
    const workbench = useWorkbench();
    if (!job) return null;
    const path = job.output_path;
    return (
      <JobTail
        key={key}
        job={job}
        showing={showing}
        read={(from) => workbench.client.call('jobs.output', { pane, key, from })}
      >
        <button className="button small" onClick={() => path && workbench.act('editor.open', { path })}>
          Open full output
        </button>
      </JobTail>
    );
  },
};
