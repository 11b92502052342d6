// The Edit menu's commands, which act on a terminal unless a text field has the keyboard, and the terminal's own.
import type { Terminal } from '@xterm/xterm';
import type { EditAction } from '@shared/bridge';
import type { KeyboardMode, TerminalView } from '../../terminal/terminal-view';
import { setZoom, stepZoom } from '../../terminal/zoom';
import { paneWithShell } from '../../workbench/current';
import { currentComposer, currentView } from '../../workbench/keyboard';
import { copyOutput, copySelection, requestPaste } from '../../workbench/terminal/clipboard';
import { askToErase } from '../../workbench/terminal/erase';
import { quoteSelection } from '../../workbench/terminal/quote';
import { type Action, type Feature, onPane, type Workbench } from '../../workbench/workbench';
import { takeQuote } from './quote';
import { TogetherMark, togglePane, toggleTab } from './Together';

/** The terminal that a command acts on. The page's focus comes first, since the state hears of a click in another pane later. */
function targetView(workbench: Workbench): TerminalView | undefined {
  const surface = document.activeElement?.closest('.surface');
  const focused = [...workbench.views.values()].find(({ terminal }) =>
    surface?.contains(terminal.element ?? null),
  );
  return workbench.state.dialog ? undefined : (focused ?? currentView(workbench));
}

/** A text field has the keyboard, or some of the page's own text is selected. A dialog that is closing does not count. */
function editingPage(): boolean {
  const active = document.activeElement;
  if (active?.closest('.xterm, dialog')) return false;
  return active?.matches(':read-write') || getSelection()?.type === 'Range';
}

/** Acts on the terminal, unless the person is editing something else. */
function edit(action: EditAction, inTerminal?: (workbench: Workbench, terminal: Terminal) => void): Action {
  return (workbench) => {
    const composer = document.activeElement?.closest(':read-write, dialog')
      ? null
      : currentComposer(workbench);
    // A transcript cannot be pasted into, so its composer takes the text.
    if (action === 'paste') composer?.focus();
    const transcript = composer?.closest('.pane-body')?.querySelector('[role=log]');
    if (action === 'selectAll' && transcript) return getSelection()?.selectAllChildren(transcript);
    const view = editingPage() ? undefined : targetView(workbench);
    return view ? inTerminal?.(workbench, view.terminal) : workbench.client.desktop('edit', action);
  };
}

/** An action that needs the shell's stored commands or output, which a private shell does not have. */
function onView(action: (workbench: Workbench, view: TerminalView) => unknown): Action {
  return (workbench) => {
    const view = targetView(workbench);
    if (view && !paneWithShell(workbench.state.app, view.shell))
      return workbench.set({ error: 'Tandem keeps no record of a private shell’s commands or output.' });
    return view && action(workbench, view);
  };
}

function enterMode(name: KeyboardMode['name']): Action {
  return (workbench) => {
    const view = targetView(workbench);
    if (view) view.modeWanted.emit({ name });
    else workbench.set({ error: 'That works in a terminal or a drawer. Go to one first.' });
  };
}

function zoom(step: number): Action {
  return ({ state }) => stepZoom(state.app.settings.values['font.size'], step);
}

export const terminalCommands = {
  commands: {
    'edit.undo': edit('undo'),
    'edit.redo': edit('redo'),
    'edit.cut': edit('cut', copySelection),
    'edit.copy': edit('copy', copySelection),
    'edit.paste': edit('paste', requestPaste),
    'edit.selectAll': edit('selectAll', (_workbench, terminal) => terminal.selectAll()),
    'terminal.find': (workbench) => targetView(workbench)?.findWanted.emit(),
    'terminal.copyMode': enterMode('copy'),
    'terminal.quickSelect': enterMode('quick'),
    'tab.typeTogether': toggleTab,
    'pane.typeTogether': onPane(togglePane),
    'terminal.copyOutput': onView((workbench, { shell }) => copyOutput(workbench, shell)),
    'terminal.copyHighlighted': onView((workbench, { shell, marks }) =>
      marks.current
        ? copyOutput(workbench, shell, marks.current.id)
        : workbench.set({ error: 'No command is highlighted. Go to one with Previous Command first.' }),
    ),
    'terminal.quote'(workbench, pane) {
      // A selection in the drawer stays when the keyboard goes back to the composer.
      const drawer =
        pane?.drawerOpen && pane.sharedShell ? workbench.views.get(pane.sharedShell.id) : undefined;
      const view = [targetView(workbench), drawer].find((each) => each?.terminal.hasSelection());
      return quoteSelection(workbench, view?.terminal.getSelection() ?? '', pane);
    },
    'terminal.clear'(workbench) {
      const view = targetView(workbench);
      return view && workbench.client.call('shells.clear', { id: view.shell });
    },
    'terminal.erase': onView((workbench, { shell }) => askToErase(workbench, shell)),
    'terminal.previousCommand': (workbench) => targetView(workbench)?.marks.step(-1),
    'terminal.nextCommand': (workbench) => targetView(workbench)?.marks.step(1),
    'font.larger': zoom(1),
    'font.smaller': zoom(-1),
    'font.reset': () => setZoom(0),
    'terminal.screenReader'(workbench) {
      const on = workbench.state.app.settings.values['terminal.screenReader'];
      workbench.act('settings.update', { set: { 'terminal.screenReader': !on } });
    },
  },
  outlets: { paneBadges: TogetherMark },
  takeQuote,
} satisfies Feature;
