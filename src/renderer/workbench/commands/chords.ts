// The time between a chord's two keys.
import { isEqual } from 'es-toolkit';
import type { BindableId } from '@shared/commands';
import { chordsOf, type Shortcut } from '@shared/shortcuts';
import type { Workbench } from '../workbench';
import { chordsIn } from './keymap';

/** As in tmux, these may be pressed again without the first key, within `REPEAT_MS`. */
const REPEATS = /^pane\.resize/;
const REPEAT_MS = 600;
const MODIFIERS = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead)$/;

export class Chords {
  #repeatable: { after: Shortcut; until: number } | undefined;

  constructor(private readonly workbench: Workbench) {}

  /** Whether the key is the first of some chord, in which case the next is awaited. */
  begin(pressed: Shortcut): boolean {
    const begins = chordsIn(this.workbench.state.app).some(([, { after }]) => isEqual(after, pressed));
    if (begins) this.workbench.set({ chord: pressed });
    return begins;
  }

  cancel(): void {
    if (this.workbench.state.chord) this.workbench.set({ chord: null });
  }

  /**
   * The command that this key completes. `spent` if it is to do nothing, `plain` if it is the first key again and so
   * is meant for the program, and nothing if no chord had begun.
   */
  finish(event: KeyboardEvent): BindableId | 'spent' | 'plain' | undefined {
    const { chord, app } = this.workbench.state;
    const after =
      chord ?? (performance.now() < (this.#repeatable?.until ?? 0) ? this.#repeatable?.after : undefined);
    if (!after || MODIFIERS.test(event.key)) return undefined;
    const meant = chordsOf(after, event);
    const again = meant.some((each) => isEqual(each, { ...after, after }));
    if (again && event.repeat) return 'spent';
    const command = meant
      .map((each) => chordsIn(app).find(([, bound]) => isEqual(bound, each))?.[0])
      .find(Boolean);
    const repeats = command !== undefined && REPEATS.test(command);
    this.#repeatable = repeats ? { after, until: performance.now() + REPEAT_MS } : undefined;
    this.cancel();
    if (!chord) return repeats ? command : undefined;
    return command ?? (again ? 'plain' : 'spent');
  }
}
