// A shortcut that moves the keyboard takes a trip to the services, and perhaps a spawn. What is typed meanwhile is
// meant for the shell or composer that it is going to, so it waits here and does not land in the one that it is leaving.
import { delay } from 'es-toolkit';
import type { CommandId } from '@shared/commands';
import { currentPane } from '../current';
import {
  currentComposer,
  currentFeaturePane,
  currentInput,
  currentShell,
  currentView,
  drawerHasKeyboard,
} from '../keyboard';
import type { Workbench } from '../workbench';
import { replayKey } from './replay';

const MOVES_KEYBOARD =
  /^(tab\.(new|next|previous|last|back|\d)|workspace\.(next|previous)|pane\.(split\w+|resize\w+|reopen)|drawer\.(toggle|takeOver)|terminal\.quote|focus\.(left|right|up|down|next|last|waiting))$/;
/** Longer than a slow spawn. After this the keys go to whatever has the keyboard, so that none is held for ever. */
const HOLD_MS = 2000;
const POLL_MS = 4;

function isText(event: KeyboardEvent): boolean {
  const plain = !(event.ctrlKey || event.altKey || event.metaKey) || event.getModifierState('AltGraph');
  return plain && /^.$/u.test(event.key);
}

/** The id of the shell, or of the conversation's pane, that should have the keyboard. */
function destination(workbench: Workbench): string | undefined {
  const id = (currentShell(workbench.state) ?? currentFeaturePane(workbench))?.id;
  return id && workbench.keyOf(id);
}

/** `from` is the destination before the command ran. If the command did not change it, there is nothing to wait for. */
function keyboardHasArrived(workbench: Workbench, from: string | undefined): boolean {
  const { state } = workbench;
  if (document.activeElement?.closest('.secret-box, .approval-secret')) return true;
  if (!state.dialog && currentFeaturePane(workbench))
    return destination(workbench) === from || document.activeElement === currentInput(workbench);
  const pane = currentPane(state.app);
  if (pane?.unstarted && !state.dialog) return false;
  if (!pane || state.dialog || !(pane.shell ?? drawerHasKeyboard(state, pane))) return true;
  const holder = document.activeElement?.closest<HTMLElement>('[data-shell]')?.dataset.shell;
  const shell = currentShell(state);
  return shell !== undefined && (shell.id === holder || destination(workbench) === from);
}

export class TypeAhead {
  #held: KeyboardEvent[] = [];
  #moving = false;

  constructor(private readonly home: Workbench) {}

  /** The keyboard may be on its way to another machine. */
  private get workbench(): Workbench {
    return this.home.page.getState().shown;
  }

  /** Whether the key was taken, to be pressed again later. An input method's keys cannot be. */
  hold(event: KeyboardEvent): boolean {
    if (!this.#moving || event.isComposing || event.key === 'Dead' || event.key === 'Process') return false;
    // A key that is kept down would otherwise queue faster than panes can open.
    if (!event.repeat) this.#held.push(event);
    return true;
  }

  run(id: CommandId): void {
    const from = destination(this.workbench);
    const work = this.workbench.perform(id);
    if (MOVES_KEYBOARD.test(id)) void this.#holdDuring(work, from);
  }

  async #holdDuring(work: Promise<unknown>, from: string | undefined): Promise<void> {
    this.#moving = true;
    let done = false;
    void work.then(() => (done = true));
    const deadline = performance.now() + HOLD_MS;
    const waiting = (): boolean =>
      !(done && keyboardHasArrived(this.workbench, from)) && performance.now() < deadline;
    while (waiting()) await delay(POLL_MS);
    this.#moving = false;
    this.#release();
  }

  /** A held key may be another such shortcut, and the rest then wait for that one. */
  #release(): void {
    while (!this.#moving) {
      const event = this.#held.shift();
      if (!event) return;
      const terminal = this.workbench.state.dialog ? undefined : currentView(this.workbench)?.terminal;
      const composer = this.workbench.state.dialog ? null : currentComposer(this.workbench);
      const { chord, dialog } = this.workbench.state;
      const field =
        dialog || document.activeElement?.closest('.keyboard-mode') ? document.activeElement : null;
      if (field instanceof HTMLInputElement && isText(event))
        document.execCommand('insertText', false, event.key);
      else if (chord ?? field) document.activeElement?.dispatchEvent(new KeyboardEvent('keydown', event));
      else if (composer) replayKey(composer, event, isText(event));
      // A made-up event types no text, but xterm and the shortcuts read every other key from one.
      else if (isText(event)) terminal?.input(event.key);
      else if (terminal) terminal.textarea?.dispatchEvent(new KeyboardEvent('keydown', event));
      else dispatchEvent(new KeyboardEvent('keydown', event));
    }
  }
}
