// Whether there is unfinished text at the prompt. Neither keystrokes nor the screen can tell for sure, so the line
// editor is asked, through a private key. That happens only at a marked prompt, and only after someone has typed.
import { setTimeout as sleep } from 'node:timers/promises';
import { nextSignal } from '@system/next-signal';
import { clearingKey, draftKey } from '../hooks/sending';
import type { Shell } from '../shells/shell';

/** No answer in this time means that the editor is busy with something of the person's, which counts as a draft. */
const ANSWER_MS = 2000;
/** A prompt with no mark in it never says that it is back. */
const REDRAW_MS = 250;
const KILL_LINE = '\x15';
const INTERRUPT = '\x03';

export class Drafts {
  /** The keys and prompt for which the answer was "a draft", so that a polling agent does not ask again and again. */
  #known: string | undefined;
  #unanswered: string | undefined;
  #prompts = 0;

  constructor(private readonly shell: Shell) {
    shell.commands.finished.on(() => this.#prompts++);
  }

  /** Whether `exists` would have to find out. */
  possible(whose: 'person' | 'anyone'): boolean {
    const { phase, editing, keystrokes } = this.shell.commands;
    if (!editing) return false;
    return (
      keystrokes.typedBy.person ||
      (whose === 'anyone' && (keystrokes.typedBy.agent || keystrokes.strays || phase === 'continuation'))
    );
  }

  /** The answer is about the keys before the call; the caller checks that there have been no more. */
  async exists(): Promise<boolean> {
    const { commands, integration } = this.shell;
    const { keystrokes } = commands;
    const situation = `${keystrokes.serial} ${this.#prompts}`;
    if (commands.phase === 'continuation' || this.#known === situation) return true;
    const serial = keystrokes.serial;
    let length: number | undefined = keystrokes.pending;
    if (integration && commands.abilities.drafts) {
      const question = draftKey(integration.dialect);
      if (this.shell.pressPrivateKey(question)) return true;
      length = await this.#answer();
      const unowned = (): boolean => !keystrokes.typedBy.person && !keystrokes.typedBy.agent;
      // In vi mode the terminal's answers read as commands, and one of those opens a search that only Ctrl+C leaves.
      if (length === undefined && unowned() && commands.editing) {
        if (this.shell.pressPrivateKey(INTERRUPT)) return true;
        await nextSignal([commands.changed], ANSWER_MS);
        await sleep(REDRAW_MS);
        if (!commands.editing || this.shell.pressPrivateKey(question)) return true;
        length = await this.#answer();
      }
      // Text that nobody typed is the terminal's own, and nobody will come to clear it.
      if (length && unowned()) {
        if (this.shell.pressPrivateKey(clearingKey(integration.dialect) + question)) return true;
        length = await this.#answer();
      }
    } else if (length === 0 && keystrokes.strays && !integration?.windows) {
      // Windows' console asks for the cursor after a mark and reads the answer itself. It takes Ctrl+U for text.
      if (this.shell.pressPrivateKey(KILL_LINE)) return true;
    }
    // Silence gets one more try, since a pending Escape may have swallowed the key.
    if (length === undefined && this.#unanswered !== situation) this.#unanswered = situation;
    else if (length !== 0) this.#known = situation;
    else if (serial === keystrokes.serial) keystrokes.noteEmpty();
    return length !== 0;
  }

  /** It waits for the prompt to be back, which would otherwise be hidden along with the echo of a loading line. */
  async #answer(): Promise<number | undefined> {
    const { commands } = this.shell;
    const length = await nextSignal([commands.draftAnswered], ANSWER_MS);
    const giveUp = performance.now() + REDRAW_MS;
    while (commands.redrawing && performance.now() < giveUp)
      await nextSignal([commands.changed], giveUp - performance.now());
    return length;
  }
}
