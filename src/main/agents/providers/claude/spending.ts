// What each turn cost. Claude Code's totals are cumulative, carry over a resume, and start again after /clear.
import type { Usage } from '@shared/transcript';
import type { Result } from './protocol';

export class Spending {
  /** Unknown after a resume, until the first result. */
  #total: number | undefined;

  constructor(resumed: boolean) {
    this.#total = resumed ? undefined : 0;
  }

  /** Input counts cached tokens too, without which a long conversation would seem to have read almost nothing. */
  since({ model_usage_since_last_result, total_cost_usd, usage }: Result): Usage {
    const before = this.#total;
    this.#total = total_cost_usd;
    if (model_usage_since_last_result) {
      const spent = { cost_usd: 0, input_tokens: 0, output_tokens: 0 };
      for (const model of Object.values(model_usage_since_last_result)) {
        spent.cost_usd += model.costUSD;
        spent.input_tokens += model.inputTokens + model.cacheReadInputTokens + model.cacheCreationInputTokens;
        spent.output_tokens += model.outputTokens;
      }
      return spent;
    }
    // Without that field there is only the total, and the main agent's tokens for the turn.
    return {
      cost_usd: before === undefined ? undefined : Math.max(total_cost_usd - before, 0),
      input_tokens:
        usage && usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
      output_tokens: usage?.output_tokens,
    };
  }
}
