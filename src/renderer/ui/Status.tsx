import { Check as Tick, Circle, CirclePause, CircleX, Contrast, type LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { PaneStatus } from '@shared/api/panes';
import type { Check } from '@shared/api/worktrees';
import type { PaneState } from '@shared/state';

const LOOKS: Record<PaneStatus, { Icon: LucideIcon; word: string }> = {
  idle: { Icon: Circle, word: 'idle' },
  working: { Icon: Contrast, word: 'working' },
  needs_input: { Icon: Circle, word: 'needs you' },
  done: { Icon: Tick, word: 'done' },
  failed: { Icon: CircleX, word: 'failed' },
};

interface Props {
  status: PaneStatus;
  icon?: LucideIcon;
  /** Shows the status's own word, or the one given. */
  worded?: boolean | ReactElement | string;
}

/** A status has a shape as well as a colour. */
export function Status({ status, icon, worded = false }: Props): ReactNode {
  const { word } = LOOKS[status];
  const Icon = icon ?? LOOKS[status].Icon;
  return (
    <span className="status" data-status={status}>
      {worded ? <Icon aria-hidden /> : <Icon aria-label={word} />}
      {worded === true ? word : worded}
    </span>
  );
}

type Marks = Pick<PaneState, 'status' | 'finished' | 'interrupted'> & {
  checks?: readonly Pick<Check, 'state'>[] | undefined;
};

/** A pane's status, or the result that stays marked once seen. Work whose checks fail does not look finished. */
export function shownStatus({ status, finished, checks }: Marks): PaneStatus {
  const shown = status === 'idle' ? (finished ?? status) : status;
  return shown === 'done' && checks?.some(({ state }) => state === 'failed') ? 'failed' : shown;
}

export function PaneMark({ pane, worded = false }: { pane: Marks; worded?: boolean }): ReactNode {
  if (!pane.interrupted) return <Status status={shownStatus(pane)} worded={worded} />;
  return (
    <span className="status" data-status="needs_input">
      {worded ? <CirclePause aria-hidden /> : <CirclePause aria-label="interrupted" />}
      {worded && 'interrupted'}
    </span>
  );
}
