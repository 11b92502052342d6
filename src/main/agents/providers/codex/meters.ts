// The tokens that Codex has spent, how much of the model's window it has filled, and its account's rate limits.
import { counted } from '@shared/wording';
import type { ProviderEvents } from '../adapter';
import { read } from '../rpc';
import { RateLimits, TokenUsage } from './protocol';

function periodOf(minutes: number): string {
  if (minutes % 1440 === 0) return counted(minutes / 1440, 'day');
  return minutes % 60 === 0 ? counted(minutes / 60, 'hour') : counted(minutes, 'minute');
}

export class Meters {
  /** Each thread's total, which carries over a resume. A report may repeat the one before it. */
  readonly #totals = new Map<string, number>();

  constructor(private readonly events: ProviderEvents) {}

  /** Outside a turn, the report is of what an earlier run spent. */
  tokens(thread: string, params: unknown, { own, inTurn }: { own: boolean; inTurn: boolean }): void {
    const { total, last, modelContextWindow: size } = read(TokenUsage, params).tokenUsage;
    if (inTurn && total.totalTokens !== this.#totals.get(thread))
      this.events.spent({ input_tokens: last.inputTokens, output_tokens: last.outputTokens });
    this.#totals.set(thread, total.totalTokens);
    if (own && size) this.events.context?.({ used: last.totalTokens, size });
  }

  rateLimits(params: unknown): void {
    const { limitName, primary, secondary } = read(RateLimits, params).rateLimits;
    const limits = Object.entries({ primary, secondary }).flatMap(([rank, window]) => {
      if (!window) return [];
      const period = window.windowDurationMins ? periodOf(window.windowDurationMins) : rank;
      return {
        name: limitName ? `${limitName}, ${period}` : period,
        used_percent: window.usedPercent,
        resets_ms: window.resetsAt && window.resetsAt * 1000,
      };
    });
    if (limits.length > 0) this.events.rateLimits?.(limits);
  }
}
