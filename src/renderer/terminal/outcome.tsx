// The shapes for how a command ended and who ran it. Whoever shows one also gives its words.
import { Bot, Check, CircleDot, CircleHelp, type LucideIcon, Smartphone, User, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Actor } from '@shared/api/commands';
import { type Ending, type Outcome, outcomeOf } from '../ui/times';

const OUTCOMES: Record<Outcome, LucideIcon> = {
  working: CircleDot,
  done: Check,
  failed: X,
  unknown: CircleHelp,
};
const ACTORS: Record<Actor, LucideIcon> = { human: User, agent: Bot, device: Smartphone };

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
