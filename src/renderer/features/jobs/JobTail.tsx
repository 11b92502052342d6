// The end of one job's output.
import type { ComponentProps, ReactNode } from 'react';
import type { JobSummary } from '@shared/api/jobs';
import { OutputView } from '../../workbench/output/OutputView';

type Props = { job: JobSummary } & Omit<ComponentProps<typeof OutputView>, 'ended' | 'notes'>;

export function JobTail({ job, ...view }: Props): ReactNode {
  const ended = job.state === 'exited';
  if (!job.has_output)
    return (
      <div className="empty">
        <p>
          {ended ? 'This job has ended, and left no output file.' : 'This job has no output file.'} Its output
          went to the agent that started it, or somewhere that Tandem cannot read.
        </p>
      </div>
    );
  const lost = job.output_error && `Some output could not be saved (${job.output_error}).`;
  return <OutputView {...view} ended={ended} notes={[ended && 'This job has ended.', lost]} />;
}
