// A conversation's cost and tokens, short enough for the footer.
import type { Usage } from '@shared/transcript';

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
