// A machine's state as it was last seen, checked. It keeps the objects that did not change, as the local one does.
import { MIB } from '@shared/limits';
import { applyPatch, diff, type Patch } from '@shared/patch';
import { Signal } from '@shared/signal';
import type { AppState } from '@shared/state';
import { State } from './contract';

/** Thirty times the state of 500 panes. Patches could otherwise grow it for ever. */
const STATE_CHARS = 16 * MIB;
/** Titles that keep changing on machines that nobody is looking at are taken up this often, all at the same moment. */
const HIDDEN_TITLES_MS = 2000;

const hasOnly = (patch: unknown, key: string): boolean => Object.keys(Object(patch)).join() === key;

const onlyRetitles = (patch: Patch): boolean =>
  hasOnly(patch, 'panes') &&
  Object.values(Object((patch as Record<string, Patch>).panes)).every((pane) => hasOnly(pane, 'title'));

export class Mirror {
  /** Undefined until the machine has first been reached. */
  state: AppState | undefined;
  readonly changed = new Signal();
  /** The views of its terminals that pages are showing. */
  readonly watchers = new Set<object>();
  /** What the machine takes this one to have, which its patches are made against. */
  #sent: unknown;
  #unmeasured = 0;
  #retitledAt = -Infinity;
  #later: NodeJS.Timeout | undefined;

  /** `broken` is told if the result breaks the contract, and `state` then stays as it was. */
  constructor(private readonly broken: (error: unknown) => void) {}

  /** Throws for a patch that does not fit. */
  take(patch: Patch): void {
    const sent = applyPatch(this.#sent, patch);
    if ((this.#unmeasured += JSON.stringify(patch).length) > MIB) {
      if (JSON.stringify(sent).length > STATE_CHARS) throw new RangeError('Its state is too large.');
      this.#unmeasured = 0;
    }
    this.#sent = sent;
    if (this.watchers.size > 0 || !onlyRetitles(patch)) return this.#check();
    const [before, now] = [this.#retitledAt, (this.#retitledAt = performance.now())];
    if (now - before > HIDDEN_TITLES_MS) this.#check();
    else this.#later ??= setTimeout(() => this.#check(), HIDDEN_TITLES_MS - (now % HIDDEN_TITLES_MS)).unref();
  }

  #check(): void {
    clearTimeout(this.#later);
    this.#later = undefined;
    try {
      this.state = applyPatch(this.state, diff(this.state, State.parse(this.#sent)));
    } catch (error) {
      return this.broken(error);
    }
    this.changed.emit();
  }
}
