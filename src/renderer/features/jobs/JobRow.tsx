// A job's line in the workspace.
import type { ReactNode } from 'react';
import type { PaneId } from '@shared/ids';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { JobLine, type JobLineProps } from './JobLine';

type Props = Omit<JobLineProps, 'ticking' | 'onControl'> & { pane: PaneId };

export function JobRow({ pane, ...line }: Props): ReactNode {
  const { client } = useWorkbench();
  const ticking = useUi((state) => state.pageVisible);
  return (
    <JobLine
      {...line}
      ticking={ticking}
      onControl={(operation) => client.call(operation, { pane, key: line.job.key })}
    />
  );
}
