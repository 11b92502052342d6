import type { ProviderJobs } from '../../workspace/jobs/provider-jobs';
import type { RunEvents } from '../runs/run';

/** Also tells `jobs` of each event after which the provider may have left a background job. */
export function watchJobs(jobs: ProviderJobs, events: RunEvents): RunEvents {
  return {
    ...events,
    job: (news) => jobs.hear(news),
    tool: (key, changes) => {
      events.tool(key, changes);
      if (changes.kind === 'command') jobs.commandStarted(key);
      if (changes.status && changes.status !== 'running') jobs.callEnded(key);
    },
    turnEnded: (outcome) => {
      jobs.turnEnded();
      events.turnEnded(outcome);
    },
    failed: (failure) => {
      events.failed(failure);
      jobs.providerGone();
    },
  };
}
