// What Claude Code says of itself: its models, permission modes and slash commands.
import { claude as facts } from '@shared/providers/claude';
import type { ProviderEvents } from '../adapter';
import type { Control } from './control';
import { AppliedSettings, Commands, type Init, Initialized } from './protocol';

const MODES = facts.modes;

/** The CLI refuses `auto` for some models and accounts, and `bypassPermissions` unless it started in it. */
export const SURE_MODES = MODES.filter(({ id }) => id !== 'auto' && id !== 'bypassPermissions');

export const modeName = (mode: string): string => MODES.find(({ id }) => id === mode)?.name ?? mode;

export class Profile {
  /** The modes that it has been in, and so will accept. */
  readonly #seen = new Set(SURE_MODES.map(({ id }) => id));
  readonly #refused = new Set<string>();
  #models: Initialized['models'] = [];
  #commands: Initialized['commands'] = [];
  #terminalOnly: string[] = [];
  #model: string | null = null;
  #mode: string | undefined;

  constructor(
    private readonly control: Control,
    private readonly events: ProviderEvents,
  ) {}

  initialized(response: unknown): void {
    const { commands, models, current_permission_mode } = Initialized.parse(response);
    this.#commands = commands;
    this.#models = models;
    this.#describe();
    if (current_permission_mode) this.modeIs(current_permission_mode);
    this.askModel();
  }

  /** Asks which model is in use, which the CLI otherwise says only when a turn starts. */
  askModel(chosen = false): void {
    this.control.request({ subtype: 'get_settings' }, (reply) => {
      this.#model = AppliedSettings.safeParse(reply.response).data?.applied.model ?? this.#model;
      if (chosen && this.#model) this.events.modelChosen?.(this.#model);
      this.#describe();
    });
  }

  setModel(model: string): Promise<void> {
    return new Promise((resolve, reject) => {
      this.control.request({ subtype: 'set_model', model }, ({ error }) => {
        if (error !== undefined) return reject(new Error(error));
        this.askModel();
        resolve();
      });
    });
  }

  turnStarted({ model, permissionMode, terminal_slash_commands }: Init): void {
    if (model !== this.#model) this.#refused.clear();
    this.#model = model;
    this.#terminalOnly = terminal_slash_commands;
    this.#describe();
    this.modeIs(permissionMode);
  }

  commandsChanged(message: object): void {
    this.#commands = Commands.parse(message).commands;
    this.#describe();
  }

  modeIs(mode: string): void {
    if (mode === this.#mode) return;
    this.#mode = mode;
    this.#seen.add(mode);
    this.#describe();
    this.events.mode(mode);
  }

  setMode(mode: string): Promise<void> {
    return new Promise((resolve, reject) => {
      this.control.request({ subtype: 'set_permission_mode', mode }, ({ error }) => {
        if (error === undefined) {
          this.modeIs(mode);
          return resolve();
        }
        this.#refused.add(mode);
        this.#describe();
        reject(new Error(error));
      });
    });
  }

  #describe(): void {
    const auto = this.#models.some((model) => model.resolvedModel === this.#model && model.supportsAutoMode);
    const ids = new Set([...MODES.map(({ id }) => id), ...this.#seen]);
    this.events.describe({
      model: this.#model,
      models: this.#models.flatMap(({ value, displayName = value, description, resolvedModel }) =>
        value && displayName ? { id: value, name: displayName, description, resolves: resolvedModel } : [],
      ),
      modes: [...ids]
        .filter((id) => (this.#seen.has(id) || (id === 'auto' && auto)) && !this.#refused.has(id))
        .map((id) => MODES.find((mode) => mode.id === id) ?? { id, name: id }),
      commands: this.#commands
        .filter(({ name }) => !name.startsWith('_') && !this.#terminalOnly.includes(name))
        .map(({ name, description, argumentHint }) => ({
          name,
          description,
          hint: argumentHint || undefined,
        })),
    });
  }
}
