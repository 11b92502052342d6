// Reads an agent's state from its title and screen, by its rules, for as long as it reports none itself.
import type { StatusBasis } from '@shared/api/panes';
import type { Settings } from '@shared/settings/schema';
import type { StatusRule } from '@shared/status-rules';
import type { Shell } from '../../terminal/shells/shell';
import { firstMatch, readsScreen, rulesOf } from './agent-rules';
import type { Pane } from './pane';
import type { Statuses } from './statuses';

/** From output to the look at the screen that follows it. A frame is drawn within this, and a turn takes longer. */
const LOOK_MS = 200;

export class RuleFollower {
  #title = '';
  #decided: StatusRule['status'] | undefined;
  #inTurn = false;
  #hadTurn = false;
  /** The last look found no rule, which may only have been between two frames. */
  #doubting = false;
  #timer: NodeJS.Timeout | undefined;

  /** `reports` says whether the program reports for itself now. */
  constructor(
    private readonly statuses: Statuses,
    private readonly pane: Pane,
    private readonly shell: Shell,
    private readonly settings: () => Settings,
    private readonly reports: () => boolean,
  ) {
    shell.output.screen.onTitle((title) => {
      this.#title = title;
      this.#look(false);
    });
    shell.printed.on(() => this.stir());
    shell.stopped.on(() => clearTimeout(this.#timer));
  }

  /** Rules have the say, so that a bell or a notification has none. */
  get deciding(): boolean {
    return this.#decided !== undefined || (this.#agent !== null && this.#rules.length > 0);
  }

  /** The agent is in a turn from before a restart. */
  resume(): void {
    this.#decided = this.statuses.reported(this.pane).status === 'needs_input' ? 'needs_input' : 'working';
    this.#inTurn = this.#hadTurn = true;
    this.stir();
  }

  /** The program has ended, or has begun to report for itself. */
  reset(): void {
    if (this.#decided === 'opening') this.statuses.noteStartQuestion(this.pane, false);
    this.#decided = undefined;
    this.#title = '';
    this.#inTurn = this.#hadTurn = this.#doubting = false;
  }

  stir(): void {
    if (this.#timer || this.#agent === null || this.reports() || !this.#rules.some(readsScreen)) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.shell.running) this.#look(true);
    }, LOOK_MS);
  }

  /** A shell that stands in for an agent has none, although its pane may offer to resume one. */
  get #agent(): string | null {
    const { typedAgent, provider, command, offer } = this.pane.record;
    return typedAgent && offer === null ? typedAgent.id : command && provider;
  }

  get #rules(): readonly StatusRule[] {
    return rulesOf(this.#agent, this.settings()).filter(
      ({ status }) => status !== 'opening' || !this.#hadTurn,
    );
  }

  /** Only a look that has waited for the screen may conclude anything from the lack of a match. */
  #look(waited: boolean): void {
    if (this.reports()) return;
    const rules = this.#rules;
    const rule = firstMatch(rules, this.#title, () => this.shell.output.screen.text());
    const doubted = this.#doubting;
    this.#doubting = false;
    if (rule) return this.#decide(rule.status, { source: 'rule', rule: rule.name });
    const lasts = rules.some(({ status }) => status === 'idle') && this.#decided !== 'opening';
    if (this.#agent === null || rules.length === 0 || lasts || this.#decided === 'idle') return;
    if ((waited && doubted) || !rules.some(readsScreen)) return this.#decide('idle', { source: 'no_rule' });
    this.#doubting = waited || doubted;
    this.stir();
  }

  #decide(status: StatusRule['status'], basis: StatusBasis): void {
    const { statuses, pane } = this;
    const before = this.#decided;
    if (status === before) return;
    this.#decided = status;
    if (status === 'opening') return statuses.noteStartQuestion(pane, true, basis);
    if (before === 'opening') statuses.noteStartQuestion(pane, false);
    const ended = status === 'idle' && this.#inTurn;
    this.#inTurn = status !== 'idle';
    this.#hadTurn ||= status === 'working';
    // A rule does not say what is asked, so any question counts as one for permission.
    statuses.noteAskingPermission(pane, status === 'needs_input');
    // An agent that is merely seen to be idle leaves a result from before a restart as it is.
    if (ended || status !== 'idle' || statuses.reported(pane).status === 'idle')
      statuses.set(pane, ended ? 'done' : status, null, { basis });
  }
}
