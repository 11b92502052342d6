// The person's own panes whose `tandem` command may manage their other panes. An agent there would have the same token,
// so the grant is suspended while one runs.
import { Signal } from '@shared/signal';
import type { PaneState } from '@shared/state';
import type { Common } from '../storage/common';
import type { Shells } from '../terminal/shells/shells';
import { agentIn } from '../workspace/panes/agent-rules';
import type { Pane } from '../workspace/panes/pane';
import type { Panes } from '../workspace/panes/panes';
import type { Rights } from './rights';

export interface ManagersOptions extends Common<'changed' | 'settings'> {
  panes: Panes;
  shells: Shells;
  rights: Rights;
}

export class Managers {
  /** Those in which the last look found an agent: in the background, in a script, under tmux or in the drawer. */
  readonly #withAgent = new WeakSet<Pane>();
  readonly #looked = new Signal();

  constructor(private readonly options: ManagersOptions) {
    const { panes, shells, rights, changed } = options;
    rights.follow(this.#looked);
    this.#looked.on(() => changed.emit());
    shells.opened.on(({ pane: id, shell }) =>
      shell.commands.finished.on(() => {
        const pane = panes.find(id);
        if (pane && this.#withAgent.has(pane)) this.look(pane).catch(console.error);
      }),
    );
  }

  stateOf(pane: Pane | undefined): PaneState['manager'] {
    if (!pane?.record.manager) return null;
    return pane.hasAgent || pane.agent !== null || this.#withAgent.has(pane) ? 'suspended' : 'active';
  }

  /** Before each of its calls, since an agent can make one sooner than anything else would notice it. */
  async look(pane: Pane): Promise<void> {
    const { shells, settings } = this.options;
    const found = await shells.processTrees.everyProcess({ withSpared: true });
    const hasAgent = found.some(
      ({ pane: id, name, command }) =>
        id === pane.id && (agentIn(command.split(' '), settings()) ?? agentIn([name], settings())),
    );
    if (hasAgent === this.#withAgent.has(pane)) return;
    if (hasAgent) this.#withAgent.add(pane);
    else this.#withAgent.delete(pane);
    this.#looked.emit();
  }
}
