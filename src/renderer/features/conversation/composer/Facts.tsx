// The context used, rate limits, cost and tokens, as far as the provider reports them. One that does not fit is left
// out whole.
import type { CSSProperties, ReactNode } from 'react';
import type { ContextUse, ConversationState } from '@shared/transcript';
import { useClock } from '../../../ui/clock';
import { contextLabel, costLabel, limitLabels, NEARLY_FULL, tokensLabel } from './spending';

function ContextMeter({ used, size }: ContextUse): ReactNode {
  const percent = Math.min(Math.round((100 * used) / size), 100);
  const label = contextLabel({ used, size });
  return (
    <span
      // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- a native meter cannot be a ring
      role="meter"
      className="context-meter"
      aria-label="Context used"
      aria-valuenow={percent}
      aria-valuetext={label}
      title={label}
      data-full={percent >= NEARLY_FULL || undefined}
    >
      <i style={{ '--used': `${percent}%` } as CSSProperties} />
      {percent}%
    </span>
  );
}

export function Facts({
  conversation: { context, rate_limits, usage },
}: {
  conversation: ConversationState;
}): ReactNode {
  const cost = costLabel(usage);
  const tokens = tokensLabel(usage);
  const minute = useClock((now) => now - (now % 60_000));
  const limits = limitLabels(rate_limits, new Date(minute));
  const spent = [cost && `Cost so far: ${cost}`, tokens && `Tokens: ${tokens}`].filter(Boolean).join('\n');
  return (
    <div className="composer-facts">
      {context && <ContextMeter {...context} />}
      {limits && (
        <span title={limits.all} data-full={limits.full || undefined}>
          {limits.nearest}
        </span>
      )}
      {cost && <span title={spent}>{cost}</span>}
      {tokens && <span title={spent}>{tokens}</span>}
    </div>
  );
}
