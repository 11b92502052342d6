import type { ClientApi, ViewsApi } from 'tandem-extension';
import type { JobSummary } from '@shared/api/jobs';
import type { PaneId } from '@shared/ids';
import { addTo } from '../../ui/live-list';
import { type Feature, useUi } from '../../workbench/workbench';
import { JobOutput } from './JobOutput';
import { JobRow } from './JobRow';
import { jobOpeners, JobTray } from './JobTray';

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
    return job && <JobOutput key={key} pane={pane as PaneId} job={job} showing={showing} />;
  },
};
