// Typing into several panes at once. Each terminal encodes a key for its own program, whose modes may differ.
import type { Terminal } from '@xterm/xterm';
import type { ShellId } from '@shared/ids';
import { panesOf } from '@shared/layout';
import type { PaneState } from '@shared/state';
import { pressKey } from '../../terminal/internals';
import { needsWarning } from '../../terminal/paste-text';
import { wrappedLine } from '../../terminal/wrapped-line';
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

const PASSWORD_PROMPT =
  /(pass(word|wort|phrase|code)|\b(pin|token|secret)\b|mot de passe|contraseña|senha|пароль|密码|パスワード).*[:：?]\s*$/i;

/** Nothing is echoed at such a prompt, so its line stays the same up to the Enter. */
function asksForPassword({ buffer: { active }, cols }: Terminal): boolean {
  return PASSWORD_PROMPT.test(wrappedLine(active, cols, active.baseY + active.cursorY).text);
}

let repeating = false;

export function repeatInOthers(workbench: Workbench, terminal: Terminal, shell: ShellId): void {
  let key: KeyboardEvent | undefined;
  const inOthers = (act: (other: Terminal) => void, interrupts = false): void => {
    const shells = repeating ? [] : typedTogether(workbench.state).flatMap((pane) => pane.shell?.id ?? []);
    if (!shells.includes(shell)) return;
    repeating = true;
    for (const [id, { terminal: other }] of workbench.views) {
      if (id === shell || !shells.includes(id)) continue;
      if (interrupts || !asksForPassword(terminal) || asksForPassword(other)) act(other);
      else workbench.set({ error: 'A password goes only to the panes that ask for one.' });
    }
    repeating = false;
  };
  terminal.onKey(({ domEvent }) => (key = domEvent));
  terminal.onData((data) => {
    const pressed = key;
    key = undefined;
    const [, bracketed] = /^\x1b\[200~([^]*)\x1b\[201~$/.exec(data) ?? [];
    // No key sends a line's end with more.
    const pasted = bracketed ?? (/^[^\x1b]*\r/.test(data) && data.length > 1 ? data : undefined);
    if (pasted !== undefined)
      inOthers((other) => {
        // Without brackets here, the person has been warned already.
        if (bracketed === undefined || !needsWarning(pasted, other.modes.bracketedPasteMode))
          return other.paste(pasted);
        workbench.set({
          error: 'One pane did not get that paste, since its program would run each line at once.',
        });
      });
    // What Cmd stands for depends on each program's modes, as a sequence does.
    else if (!data.startsWith('\x1b') && !pressed?.metaKey)
      inOthers((other) => other.input(data), data === '\x03');
    // With no key behind it, a sequence is a click, a turn of the wheel or a change of focus.
    else if (pressed && /^.$/u.test(pressed.key) && !(pressed.ctrlKey || pressed.altKey || pressed.metaKey))
      inOthers((other) => other.input(pressed.key));
    else if (pressed) inOthers((other) => pressKey(other, pressed));
  });
}
