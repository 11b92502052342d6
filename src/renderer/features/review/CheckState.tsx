import { History } from 'lucide-react';
import type { ReactNode } from 'react';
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
export function overall(checks: readonly Check[]): Check['state'] | undefined {
  return (Object.keys(STATUSES) as Check['state'][]).find((state) =>
    checks.some((check) => check.state === state),
  );
}

export function CheckState({
  state,
  words = wordFor(state),
}: {
  state: Check['state'];
  words?: string;
}): ReactNode {
  return <Status status={STATUSES[state]} icon={state === 'stale' ? History : undefined} worded={words} />;
}
