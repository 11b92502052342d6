// How much of the model's window Claude Code has filled, and how much of a subscription's allowance it has used.
import { lookUp } from '@shared/look-up';
import type { ProviderEvents } from '../adapter';
import { type Assistant, RateLimits, type Result } from './protocol';

const PERIODS: Record<string, string> = { five_hour: '5 hours', seven_day: '7 days' };

export class Meters {
  #used = 0;
  #model = '';
  /** By model. Only a turn's result gives them. */
  #windows: NonNullable<Result['modelUsage']> = {};

  constructor(private readonly events: ProviderEvents) {}

  answered({ model = '', usage }: Assistant['message']): void {
    const used = Object.values(usage ?? {}).reduce((sum, tokens) => sum + tokens, 0);
    // What a slash command prints has been through no model.
    if (used === 0) return;
    this.#used = used;
    this.#model = model;
    this.#report();
  }

  ended({ modelUsage }: Result): void {
    this.#windows = modelUsage ?? this.#windows;
    this.#report();
  }

  emptied(): void {
    this.#used = 0;
    this.events.context?.(null);
  }

  limited(message: object): void {
    const { status, rateLimitType, unifiedWindows, ...nearest } = RateLimits.parse(message).rate_limit_info;
    const reached = { ...nearest, utilization: status === 'rejected' ? 1 : nearest.utilization };
    const known = rateLimitType && (reached.utilization !== undefined || !unifiedWindows);
    const windows = { ...unifiedWindows, ...(known && { [rateLimitType]: reached }) };
    this.events.rateLimits?.(
      Object.entries(windows).map(([type, { utilization, resetsAt }]) => ({
        name: lookUp(PERIODS, type) ?? type.replaceAll('_', ' '),
        used_percent: utilization === undefined ? undefined : 100 * utilization,
        resets_ms: resetsAt && resetsAt * 1000,
      })),
    );
  }

  /** A model with a larger window is listed with a suffix, such as `[1m]`. */
  #report(): void {
    const [, { contextWindow: size = 0 } = {}] =
      Object.entries(this.#windows).findLast(([model]) => model.startsWith(this.#model)) ?? [];
    if (this.#used > 0 && size > 0) this.events.context?.({ used: Math.round(this.#used), size });
  }
}
