// What an agent says of itself, in a turn or between them: its modes, model, commands and cost.
import type { Abilities } from '@shared/transcript';
import type { ProviderEvents } from '../adapter';
import { Commands, CurrentMode, Opened, Spending } from './protocol';
import { read, type Rpc } from './rpc';

export class Controls {
  /** A switch of mode has been asked for and not yet answered. */
  switching = false;
  #mode: string | undefined;
  #modes: Abilities['modes'] = [];
  /** Newer agents offer their modes as one of their config options. */
  #modeOption: string | undefined;
  /** The session's total. After a resume it is unknown until the first report, which may include all earlier turns. */
  #cost: number | undefined;

  constructor(
    private readonly events: ProviderEvents,
    private readonly rpc: Rpc,
    resumed: boolean,
  ) {
    this.#cost = resumed ? undefined : 0;
  }

  get mode(): string | undefined {
    return this.#mode;
  }

  describe({ modes, models, configOptions = [] }: Opened): void {
    const [mode, model] = ['mode', 'model'].map((name) =>
      configOptions.find(({ category }) => category === name),
    );
    const listed =
      mode?.options.map(({ value, ...rest }) => ({ id: value, ...rest })) ?? modes?.availableModes;
    const modelId = model?.currentValue ?? models?.currentModelId;
    this.#modeOption = mode?.id ?? this.#modeOption;
    this.#modes = listed ?? this.#modes;
    this.events.describe({ modes: this.#modes, ...(modelId && { model: modelId }) });
    this.#mode = mode?.currentValue ?? modes?.currentModeId ?? this.#mode;
  }

  report(mode = this.#mode): void {
    this.#mode = mode;
    if (mode) this.events.mode(mode);
  }

  async setMode(sessionId: string, id: string): Promise<void> {
    this.switching = true;
    try {
      await (this.#modeOption
        ? this.rpc.request('session/set_config_option', { sessionId, configId: this.#modeOption, value: id })
        : this.rpc.request('session/set_mode', { sessionId, modeId: id }));
      this.#mode = id;
    } finally {
      this.switching = false;
    }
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
        return this.report(read(CurrentMode, update).currentModeId);
      case 'config_option_update':
        this.describe(read(Opened, update));
        return this.report();
      case 'usage_update': {
        const { cost } = read(Spending, update);
        if (cost?.currency !== 'USD') return;
        const more = cost.amount - (this.#cost ?? cost.amount);
        this.#cost = cost.amount;
        if (more > 0) this.events.spent({ cost_usd: more });
      }
    }
  }
}
