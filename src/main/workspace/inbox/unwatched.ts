// Notes what happens in a shell that is on nobody's screen: new output in a pane's own, and a failure in its drawer.
import type { Signal } from '@shared/signal';
import { type Command, isOffTheRecord } from '../../terminal/commands/command';
import type { Shell } from '../../terminal/shells/shell';
import type { Shells } from '../../terminal/shells/shells';
import { storedText } from '../history/stored-text';
import type { Pane } from '../panes/pane';
import type { Panes } from '../panes/panes';
import type { Inbox } from './inbox';

export interface UnwatchedOptions {
  panes: Panes;
  shells: Shells;
  inbox: Inbox;
  changed: Signal;
}

/** What a shell prints as it starts is no news. */
const STARTING_MS = 3000;
/** The exit code after Ctrl+C, which is no failure. */
const INTERRUPTED = 130;
const COMMAND_CHARS = 200;

/** With its secrets masked, as in the history. */
function quoted(command: Command): string {
  return isOffTheRecord(command)
    ? ''
    : `: ${storedText(command.text).command.slice(0, COMMAND_CHARS).toWellFormed()}`;
}

export class Unwatched {
  readonly #printed = new WeakSet<Pane>();

  constructor(private readonly options: UnwatchedOptions) {
    const { panes, shells, inbox, changed } = options;
    panes.shellStarted.on(({ pane, shell }) => this.#followOutput(pane, shell));
    panes.shown.on((pane) => this.#printed.delete(pane) && changed.emit());
    shells.opened.on(({ pane: id, shell }) =>
      shell.commands.finished.on((command) => {
        const [pane, code] = [panes.find(id), command.result?.exitCode];
        if (pane?.sharedShell === shell && code && code !== INTERRUPTED && !shell.sizing.byView)
          inbox.add(pane, 'drawer', 'failed', `Exit code ${code} in the drawer${quoted(command)}`);
      }),
    );
  }

  hasNewOutput(pane: Pane): boolean {
    return this.#printed.has(pane);
  }

  /** A prompt that redraws itself, as one with a clock does, is not output. */
  #followOutput(pane: Pane, shell: Shell): void {
    const settledAt = performance.now() + STARTING_MS;
    const note = (): void => {
      if (shell.sizing.byView || this.#printed.has(pane)) return;
      this.#printed.add(pane);
      this.options.changed.emit();
    };
    shell.commands.finished.on(note);
    shell.printed.on(() => {
      if (shell.commands.current || (shell.unprompted && performance.now() > settledAt)) note();
    });
  }
}
