// What a conversation's provider says of itself, and the mode and model that the person chooses from that.
import { messageOf, RequestError } from '@shared/errors';
import type { Signal } from '@shared/signal';
import type { Abilities, ConversationState, RateLimit } from '@shared/transcript';
import type { ProviderEvents, ProviderSession } from '../providers/adapter';
import type { ConversationPane } from './conversation-pane';
import type { SavedState } from './saved-state';

type ProfileState = Abilities & Pick<ConversationState, 'mode' | 'chosen_model' | 'context' | 'rate_limits'>;

/** More periods than any provider limits. */
const MAX_RATE_LIMITS = 10;

export class Profile {
  #described: Partial<Abilities> = {};
  #rateLimits: RateLimit[] = [];

  constructor(
    private readonly pane: ConversationPane,
    private readonly saved: SavedState,
    private readonly changed: Signal,
    private readonly session: () => ProviderSession | undefined,
  ) {}

  get state(): ProfileState {
    const { mode, context } = this.saved.record;
    const chosen_model = this.pane.chosenModel();
    const known = { model: chosen_model, models: [], commands: [], modes: [...this.pane.modes()] };
    return { ...known, ...this.#described, mode, chosen_model, context, rate_limits: this.#rateLimits };
  }

  get events(): Pick<ProviderEvents, 'describe' | 'mode' | 'modelChosen' | 'context' | 'rateLimits'> {
    return {
      describe: (abilities) => {
        this.#described = { ...this.#described, ...abilities };
        if (abilities.models) this.pane.noteModels(abilities.models);
        this.changed.emit();
      },
      mode: (mode) => this.saved.update({ mode }),
      modelChosen: (id) => this.pane.chooseModel(id),
      context: (context) => this.saved.update({ context }),
      rateLimits: (limits) => {
        const byName = new Map([...this.#rateLimits, ...limits].map((limit) => [limit.name, limit]));
        this.#rateLimits = [...byName.values()].slice(-MAX_RATE_LIMITS);
        this.changed.emit();
      },
    };
  }

  async setMode(mode: string): Promise<void> {
    const known = this.state.modes.map(({ id }) => id);
    if (!known.includes(mode))
      throw new RequestError(
        400,
        known.length > 0 ? `mode: choose from ${known.join(', ')}.` : 'mode: this agent has listed none.',
      );
    await this.#ask('mode', this.session()?.setMode(mode));
    this.saved.update({ mode });
  }

  /** For a pane that is being opened, whose provider is started in this mode. */
  startIn(mode: string): void {
    this.saved.update({ mode });
  }

  /** Any name is passed on, since providers know more models than they list. */
  async setModel(model: string): Promise<void> {
    const session = this.session();
    await this.#ask('model', session?.setModel(model));
    if (!session) delete this.#described.model;
    this.pane.chooseModel(model);
    this.changed.emit();
  }

  async #ask(what: string, switching: Promise<void> | undefined): Promise<void> {
    await switching?.catch((error: unknown) => {
      throw new RequestError(409, `${this.pane.providerName()} did not switch ${what}: ${messageOf(error)}`);
    });
  }
}
