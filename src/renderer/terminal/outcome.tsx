// How a command ended and who ran it, in words and as icons, for its mark and for the history alike.
import { Bot, Check, Contrast, CircleHelp, type LucideIcon, MonitorSmartphone, User, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Actor } from '@shared/actor';
import type { HistoryEntry } from '@shared/api/history';
import { durationText } from '../ui/times';

export type Ending = Pick<HistoryEntry, 'running' | 'exit_code' | 'duration_ms'>;

type Outcome = 'working' | 'done' | 'failed' | 'unknown';

export const ACTOR_NAMES: Record<Actor, string> = { human: 'You', agent: 'Agent', device: 'Device' };

const RUN_BY: Record<Actor, string> = {
  human: 'by you',
  agent: 'by the agent',
  device: 'from a paired device',
};

function outcomeOf({ running, exit_code }: Ending): Outcome {
  if (running) return 'working';
  if (exit_code === null) return 'unknown';
  return exit_code === 0 ? 'done' : 'failed';
}

export function outcomeText(ending: Ending): string {
  return {
    working: 'Running',
    done: 'Succeeded',
    failed: `Failed with exit code ${ending.exit_code}`,
    unknown: 'Exit code unknown',
  }[outcomeOf(ending)];
}

export function summaryOf(command: Ending & { by: Actor }): string {
  const took = command.duration_ms === null ? '' : `, took ${durationText(command.duration_ms)}`;
  return `${outcomeText(command)}, run ${RUN_BY[command.by]}${took}`;
}

const OUTCOMES: Record<Outcome, LucideIcon> = {
  working: Contrast,
  done: Check,
  failed: X,
  unknown: CircleHelp,
};
const ACTORS: Record<Actor, LucideIcon> = { human: User, agent: Bot, device: MonitorSmartphone };

export function OutcomeIcon({ of, children }: { of: Ending; children?: ReactNode }): ReactNode {
  const outcome = outcomeOf(of);
  const Icon = OUTCOMES[outcome];
  return (
    <span className="status" data-status={outcome}>
      <Icon aria-hidden strokeWidth={2.5} />
      {children}
    </span>
  );
}

export function ActorIcon({ actor }: { actor: Actor }): ReactNode {
  const Icon = ACTORS[actor];
  return <Icon aria-hidden />;
}
