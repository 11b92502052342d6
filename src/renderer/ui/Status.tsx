import { Check, Circle, CircleDot, type LucideIcon, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneStatus } from '@shared/api/panes';

const LOOKS: Record<PaneStatus, { Icon: LucideIcon; word: string }> = {
  idle: { Icon: Circle, word: 'idle' },
  working: { Icon: CircleDot, word: 'working' },
  needs_input: { Icon: TriangleAlert, word: 'needs you' },
  done: { Icon: Check, word: 'done' },
  failed: { Icon: X, word: 'failed' },
};

interface Props {
  status: PaneStatus;
  icon?: LucideIcon;
  /** Shows the status's own word, or the one given. */
  worded?: boolean | string;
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
