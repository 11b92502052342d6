// Typing into several panes at once. Each terminal encodes a key for its own program, whose modes may differ.
import type { Terminal } from '@xterm/xterm';
import type { ShellId } from '@shared/ids';
import { panesOf } from '@shared/layout';
import type { PaneState } from '@shared/state';
import { pressKey } from '../../terminal/internals';
import { needsWarning } from '../../terminal/paste-text';
import { currentTab } from '../current';
import type { UiState, Workbench } from '../workbench';

export const agentOf = ({ typedAgent, provider }: PaneState): string | null => typedAgent?.id ?? provider;

/** The panes on screen that are typed into together. One in which an agent has started since it was added is left out. */
export function typedTogether({ app, together }: UiState): PaneState[] {
  const tab = together.length > 0 ? currentTab(app) : undefined;
  return (tab && !tab.zoomed ? panesOf(tab.layout) : [])
    .flatMap((id) => app.panes[id] ?? [])
    .filter((pane) =>
      together.some((each) => each.pane === pane.id && [null, each.agent].includes(agentOf(pane))),
    );
}

let repeating = false;

export function repeatInOthers(workbench: Workbench, terminal: Terminal, shell: ShellId): void {
  let key: KeyboardEvent | undefined;
  const inOthers = (act: (other: Terminal) => void): void => {
    const shells = repeating ? [] : typedTogether(workbench.state).flatMap((pane) => pane.shell?.id ?? []);
    if (!shells.includes(shell)) return;
    repeating = true;
    for (const [id, view] of workbench.views) if (id !== shell && shells.includes(id)) act(view.terminal);
    repeating = false;
  };
  terminal.onKey(({ domEvent }) => (key = domEvent));
  terminal.onData((data) => {
    const pressed = key;
    key = undefined;
    const [, pasted] = /^\x1b\[200~([^]*)\x1b\[201~$/.exec(data) ?? [];
    if (pasted !== undefined)
      inOthers((other) => {
        if (!needsWarning(pasted, other.modes.bracketedPasteMode)) return other.paste(pasted);
        workbench.set({
          error: 'One pane did not get that paste, since its program would run each line at once.',
        });
      });
    else if (!data.startsWith('\x1b')) inOthers((other) => other.input(data));
    // With no key behind it, a sequence is a click, a turn of the wheel or a change of focus.
    else if (pressed && /^.$/u.test(pressed.key) && !(pressed.ctrlKey || pressed.altKey || pressed.metaKey))
      inOthers((other) => other.input(pressed.key));
    else if (pressed) inOthers((other) => pressKey(other, pressed));
  });
}
