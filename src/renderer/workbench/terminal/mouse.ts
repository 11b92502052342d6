// The right and middle buttons. A program that asked for the mouse gets them, unless Shift is held.
import type { Terminal } from '@xterm/xterm';
import type { MouseEvent as ReactMouseEvent } from 'react';
import type { ShellId } from '@shared/ids';
import { paneWithShell } from '../current';
import { commandItem, openContextMenu } from '../dialogs/ContextMenu';
import type { Workbench } from '../workbench';
import { askToErase } from './erase';
import { quoteSelection } from './quote';

const MIDDLE = 1;
const RIGHT = 2;

function isForProgram(terminal: Terminal, { shiftKey }: { shiftKey: boolean }): boolean {
  return terminal.modes.mouseTrackingMode !== 'none' && !shiftKey;
}

export function shareButtons(terminal: Terminal): void {
  // On Linux Chromium pastes the primary selection when the middle button comes up.
  terminal.element?.addEventListener('mouseup', (event) => {
    if (event.button === MIDDLE && isForProgram(terminal, event)) event.preventDefault();
  });
  // On macOS xterm would report a click with Shift too.
  const keepFromProgram = (event: MouseEvent): void => {
    if (event.button !== RIGHT || !event.shiftKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    terminal.focus();
  };
  terminal.element?.addEventListener('mousedown', keepFromProgram, { capture: true });
}

export function openTerminalMenu(
  workbench: Workbench,
  terminal: Terminal,
  shell: ShellId,
  event: ReactMouseEvent,
): void {
  // xterm would ready its hidden text field for the browser's own menu.
  event.stopPropagation();
  if (event.button === RIGHT && isForProgram(terminal, event)) return event.preventDefault();
  const owner = paneWithShell(workbench.state.app, shell);
  const around = event.currentTarget.closest<HTMLElement>('[data-pane]')?.dataset.pane;
  const pane = owner ?? Object.values(workbench.state.app.panes).find(({ id }) => id === around);
  openContextMenu(workbench, event, [
    [
      { ...commandItem(workbench, 'edit.copy'), disabled: !terminal.hasSelection() },
      commandItem(workbench, 'edit.paste'),
      commandItem(workbench, 'edit.selectAll'),
      commandItem(workbench, 'terminal.find'),
    ],
    [
      {
        ...commandItem(workbench, 'terminal.quote'),
        disabled: !terminal.hasSelection(),
        run: () => void workbench.attempt(quoteSelection(workbench, terminal.getSelection(), pane)),
      },
    ],
    [
      {
        ...commandItem(workbench, 'terminal.clear'),
        run: () => workbench.act('shells.clear', { id: shell }),
      },
      {
        ...commandItem(workbench, 'terminal.erase'),
        disabled: !owner,
        run: () => askToErase(workbench, shell),
      },
    ],
    [commandItem(workbench, 'pane.splitRight', pane), commandItem(workbench, 'pane.splitDown', pane)],
    [commandItem(workbench, 'pane.close', pane)],
  ]);
}
