// What an agent says of itself, in a turn or between them: its modes, models, commands, context and cost.
import { invert } from 'es-toolkit';
import { lookUp } from '@shared/look-up';
import type { Choice, Usage } from '@shared/transcript';
import type { ProviderEvents } from '../adapter';
import { read, type Rpc } from '../rpc';
import type { Dialect } from './dialect';
import { Commands, CurrentMode, Opened, Spending } from './protocol';

export class Controls {
  /** A switch of mode has been asked for and not yet answered. */
  switching = false;
  #mode: string | undefined;
  #model: string | undefined;
  #modes: Choice[] = [];
  /** Newer agents offer their modes and models as config options, which have these ids. */
  #modeOption: string | undefined;
  #modelOption: string | undefined;
  /** The session's total. After a resume it is unknown until the first report, which may include all earlier turns. */
  #cost: number | undefined;
  #tokens = { input: 0, output: 0 };

  constructor(
    private readonly events: ProviderEvents,
    private readonly rpc: Rpc,
    private readonly dialect: () => Dialect,
    resumed: boolean,
  ) {
    this.#cost = resumed ? undefined : 0;
  }

  get mode(): string | undefined {
    return this.#mode;
  }

  get model(): string | undefined {
    return this.#model;
  }

  describe({ modes, models, configOptions = [] }: Opened): void {
    const [mode, model] = ['mode', 'model'].map((name) => {
      const option = configOptions.find(({ category }) => category === name);
      return (
        option && { ...option, choices: option.options.map(({ value, ...rest }) => ({ id: value, ...rest })) }
      );
    });
    const listed =
      model?.choices ?? models?.availableModels?.map(({ modelId, ...rest }) => ({ id: modelId, ...rest }));
    const currentMode = mode?.currentValue ?? modes?.currentModeId;
    this.#modeOption = mode?.id ?? this.#modeOption;
    this.#modelOption = model?.id ?? this.#modelOption;
    this.#model = model?.currentValue ?? models?.currentModelId ?? this.#model;
    this.#modes =
      (mode?.choices ?? modes?.availableModes)?.map((each) => ({ ...each, id: this.#knownId(each.id) })) ??
      this.#modes;
    this.events.describe({
      modes: this.#modes,
      ...(this.#model && { model: this.#model }),
      ...(listed && { models: listed }),
    });
    this.#mode = currentMode === undefined ? this.#mode : this.#knownId(currentMode);
  }

  report(mode = this.#mode): void {
    this.#mode = mode;
    if (mode) this.events.mode(mode);
  }

  async setMode(sessionId: string, id: string): Promise<void> {
    const value = lookUp(this.dialect().modeIds ?? {}, id) ?? id;
    this.switching = true;
    try {
      await (this.#modeOption
        ? this.rpc.request('session/set_config_option', { sessionId, configId: this.#modeOption, value })
        : this.rpc.request('session/set_mode', { sessionId, modeId: value }));
      this.#mode = id;
    } finally {
      this.switching = false;
    }
  }

  async setModel(sessionId: string, value: string): Promise<void> {
    await (this.#modelOption
      ? this.rpc.request('session/set_config_option', { sessionId, configId: this.#modelOption, value })
      : this.rpc.request('session/set_model', { sessionId, modelId: value }));
    this.#model = value;
    this.events.describe({ model: value });
  }

  /** The tokens of one turn, from those that the agent gives at its end. */
  tokensSpent(input: number | undefined, output: number | undefined): Usage {
    const { countsTokens } = this.dialect();
    if (!countsTokens) return { input_tokens: input, output_tokens: output };
    if (countsTokens === 'request') return {};
    const before = this.#tokens;
    this.#tokens = { input: input ?? before.input, output: output ?? before.output };
    return {
      input_tokens: this.#tokens.input - before.input,
      output_tokens: this.#tokens.output - before.output,
    };
  }

  update(update: { sessionUpdate: string }): void {
    switch (update.sessionUpdate) {
      case 'available_commands_update': {
        const { availableCommands } = read(Commands, update);
        const commands = availableCommands.map(({ input, ...command }) => ({
          ...command,
          hint: input?.hint,
        }));
        return this.events.describe({ commands });
      }
      case 'current_mode_update':
        return this.report(this.#knownId(read(CurrentMode, update).currentModeId));
      case 'config_option_update':
        this.describe(read(Opened, update));
        return this.report();
      case 'usage_update': {
        const { cost, used, size } = read(Spending, update);
        // Some agents report nothing used after a request that failed.
        if (used && size) this.events.context?.({ used, size });
        if (cost?.currency !== 'USD') return;
        const more = cost.amount - (this.#cost ?? cost.amount);
        this.#cost = cost.amount;
        if (more > 0) this.events.spent({ cost_usd: more });
      }
    }
  }

  #knownId(mode: string): string {
    return lookUp(invert(this.dialect().modeIds ?? {}), mode) ?? mode;
  }
}
