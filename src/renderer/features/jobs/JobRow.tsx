// A job's line in the workspace.
import type { ReactNode } from 'react';
import type { PaneId } from '@shared/ids';
import { returnKeyboard } from '../../workbench/keyboard';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { JobLine, type JobLineProps } from './JobLine';

type Props = Omit<JobLineProps, 'ticking' | 'onControl' | 'onKeyboardLost'> & { pane: PaneId };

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
