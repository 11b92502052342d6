// Says when anyone's rights may have changed. It follows the facts that access rests on, at the one place where each
// is written, so no code that revokes has anything to announce. A program's title is no such fact.
import { Signal } from '@shared/signal';
import type { Panes } from '../workspace/panes/panes';
import type { Workspaces } from '../workspace/panes/workspaces';
import { Permit } from './permit';

export class Rights {
  /** Fires once the code that made a change has finished, since a pane that is being moved is briefly in no tab. */
  readonly changed = new Signal();
  #due = false;

  constructor(panes: Panes, workspaces: Workspaces) {
    for (const fact of [panes.updated, panes.closed, workspaces.updated]) this.follow(fact);
  }

  follow(fact: { on(listener: () => void): unknown }): void {
    fact.on(() => {
      if (this.#due) return;
      this.#due = true;
      queueMicrotask(() => {
        this.#due = false;
        this.changed.emit();
      });
    });
  }

  permit(): Permit {
    return new Permit(this.changed);
  }
}
