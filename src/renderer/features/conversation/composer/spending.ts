// A conversation's context, rate limits, cost and tokens, short enough for the footer.
import type { ContextUse, RateLimit, Usage } from '@shared/transcript';
import { whenText } from '../../../ui/times';

/** In percent. From here on, a meter stands out. */
export const NEARLY_FULL = 85;

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export function costLabel({ cost_usd }: Usage): string | undefined {
  if (!cost_usd) return undefined;
  return cost_usd < 0.01 ? '<$0.01' : `$${cost_usd.toFixed(2)}`;
}

export function tokensLabel({ input_tokens, output_tokens }: Usage): string | undefined {
  const parts = [
    input_tokens && `${compact.format(input_tokens)} in`,
    output_tokens && `${compact.format(output_tokens)} out`,
  ];
  return parts.filter(Boolean).join(', ') || undefined;
}

export const contextLabel = ({ used, size }: ContextUse): string =>
  `Context: ${compact.format(used)} of ${compact.format(size)} tokens`;

/** The limit that is nearest to being reached, and a line for each. One whose period has ended is left out. */
export function limitLabels(
  limits: readonly RateLimit[],
  now: Date,
): { nearest: string; all: string; full: boolean } | undefined {
  const current = limits
    .filter(({ resets_ms = Infinity }) => resets_ms > now.getTime())
    .toSorted((a, b) => (b.used_percent ?? 0) - (a.used_percent ?? 0));
  const [{ name, used_percent: most } = {}] = current;
  if (most === undefined) return undefined;
  const lines = current.map(({ name: period, used_percent, resets_ms }) => {
    const used = used_percent !== undefined && `${Math.round(used_percent)}% used`;
    return `Limit for ${period}: ${[used, resets_ms && `resets ${whenText(resets_ms, now)}`].filter(Boolean).join(', ')}`;
  });
  return {
    nearest: `${Math.round(most)}% of limit (${name})`,
    all: lines.join('\n'),
    full: most >= NEARLY_FULL,
  };
}
