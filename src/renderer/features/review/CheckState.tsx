import { History } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Check } from '@shared/api/worktrees';
import { Status } from '../../ui/Status';

/** From the one that says most about a set of checks to the one that says least. */
const STATUSES = {
  running: 'working',
  failed: 'failed',
  stale: 'idle',
  not_run: 'idle',
  passed: 'done',
} as const;

export const wordFor = (state: Check['state']): string => state.replace('_', ' ');

/** Nothing if there are none. */
export function overall(checks: readonly Pick<Check, 'state'>[]): Check['state'] | undefined {
  return (Object.keys(STATUSES) as Check['state'][]).find((state) =>
    checks.some((check) => check.state === state),
  );
}

export function CheckState({
  state,
  words = wordFor(state),
}: {
  state: Check['state'];
  words?: ReactElement | string;
}): ReactNode {
  return <Status status={STATUSES[state]} icon={state === 'stale' ? History : undefined} worded={words} />;
}

/** One mark for all of a worktree's checks, once any has been run. */
export function CheckSummary({ checks }: { checks: readonly Pick<Check, 'name' | 'state'>[] }): ReactNode {
  const state = overall(checks);
  if (!state || state === 'not_run') return null;
  const deciding = checks.filter((check) => check.state === state);
  // A tick or a cross says it.
  const words = (
    <span>
      {deciding.length === 1 ? deciding[0]?.name : 'checks'}{' '}
      <span className={state === 'stale' ? undefined : 'only-spoken'}>{state}</span>
    </span>
  );
  return <CheckState state={state} words={words} />;
}
