// Every pane's subagents, from whichever source announces them.
import type { SubagentSource } from 'tandem-extension';
import { SUBAGENT_STEPS, type SubagentSummary } from '@shared/api/subagents';
import { RequestError } from '@shared/errors';
import type { Signal } from '@shared/signal';
import type { Store } from '../../storage/database/store';
import type { SubagentRecord } from '../../storage/database/subagent-store';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import { followLeftRunning } from '../transcript/left-running';
import { Transcript } from '../transcript/transcript';
import { Subagent } from './subagent';

/** In one pane: more than any agent runs at once. Beyond it, the oldest that has ended is forgotten. */
export const SUBAGENTS_KEPT = 50;
/** One line of a list. */
const LABEL_CHARS = 200;

export class Subagents {
  readonly #loaded = new WeakMap<Pane, Subagent[]>();

  constructor(
    private readonly store: Store,
    private readonly panes: Panes,
    private readonly changed: Signal,
  ) {
    panes.closed.on((pane) => {
      for (const subagent of this.#loaded.get(pane) ?? []) subagent.end({ state: 'stopped' });
    });
  }

  announce(pane: Pane, source: SubagentSource): Subagent {
    const all = this.#of(pane);
    const label = source.label.slice(0, LABEL_CHARS).replaceAll(/\s+/g, ' ').trim().toWellFormed();
    const id = (all.at(-1)?.record.id ?? 0) + 1;
    const subagent = this.#make(pane, { id, label: label || 'Subagent', state: 'working', error: null });
    this.store.subagents.save(pane.id, subagent.record);
    if (all.length >= SUBAGENTS_KEPT) this.#forgetOne(pane, all);
    all.push(subagent);
    followLeftRunning(subagent.steps, pane, this.panes);
    subagent.control(source);
    if (source.prompt) subagent.told(source.prompt, 'agent');
    return subagent;
  }

  summaries(pane: Pane): SubagentSummary[] {
    return this.#of(pane).map(({ summary }) => summary);
  }

  find(pane: Pane, id: string): Subagent {
    const found = this.#of(pane).find((subagent) => subagent.id === id);
    if (!found) throw new RequestError(404, `There is no subagent ${id} in that pane.`);
    return found;
  }

  #of(pane: Pane): Subagent[] {
    const known = this.#loaded.get(pane);
    if (known) return known;
    const stored = this.store.subagents.of(pane.id).map((record) => this.#make(pane, record));
    this.#loaded.set(pane, stored);
    // A subagent that is stored as working was cut short by a crash.
    for (const subagent of stored) subagent.end({ state: 'stopped' });
    return stored;
  }

  #make(pane: Pane, record: SubagentRecord): Subagent {
    const { conversations, subagents } = this.store;
    return new Subagent(record, {
      steps: () => new Transcript(pane.id, conversations, { subagent: record.id, kept: SUBAGENT_STEPS }),
      save: (changed) => subagents.save(pane.id, changed),
      changed: () => this.changed.emit(),
    });
  }

  #forgetOne(pane: Pane, all: Subagent[]): void {
    const ended = all.findIndex(({ working }) => !working);
    for (const subagent of all.splice(Math.max(0, ended), 1)) {
      subagent.end({ state: 'stopped' });
      this.store.subagents.delete(pane.id, subagent.record.id);
    }
  }
}
