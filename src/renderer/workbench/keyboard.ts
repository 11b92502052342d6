// Which terminal or pane view should have the keyboard, and giving it to that.
import { delay } from 'es-toolkit';
import { flushSync } from 'react-dom';
import type { PaneId, ShellId, WorkspaceId } from '@shared/ids';
import type { PaneState, ShellState } from '@shared/state';
import { type Viewpoint, viewpointAt } from '@shared/viewpoint';
import type { TerminalView } from '../terminal/terminal-view';
import { currentPane, paneSelector } from './current';
import type { UiState, Workbench } from './workbench';

const POLL_MS = 30;

export function drawerHasKeyboard({ drawerFocused }: UiState, pane: PaneState): boolean {
  return pane.drawerOpen && (drawerFocused[pane.id] ?? (pane.view === 'agent' && pane.provider === null));
}

export function setDrawerFocused(workbench: Workbench, pane: PaneState, focused: boolean): void {
  const { drawerFocused } = workbench.state;
  if (drawerFocused[pane.id] !== focused)
    workbench.set({ drawerFocused: { ...drawerFocused, [pane.id]: focused } });
}

export function currentShell(state: UiState): ShellState | undefined {
  const pane = currentPane(state.app);
  return (pane && (drawerHasKeyboard(state, pane) ? pane.sharedShell : pane.shell)) ?? undefined;
}

export function currentView({ state, views }: Workbench): TerminalView | undefined {
  const shell = currentShell(state);
  return shell && views.get(shell.id);
}

/** The focused pane, if a feature's view fills it and should have the keyboard. */
export function currentFeaturePane(workbench: Workbench): PaneState | undefined {
  const pane = currentPane(workbench.state.app);
  return pane && workbench.viewOf(pane) && !drawerHasKeyboard(workbench.state, pane) ? pane : undefined;
}

/** The element that takes the keyboard in the view of `currentFeaturePane`. */
export function currentInput(workbench: Workbench): HTMLElement | null {
  const pane = currentFeaturePane(workbench);
  return pane ? document.querySelector(`${paneSelector(pane)} [data-keyboard]`) : null;
}

/** The element that `currentInput` gives, if it is a text area. */
export function currentComposer(workbench: Workbench): HTMLTextAreaElement | null {
  const input = currentInput(workbench);
  return input instanceof HTMLTextAreaElement ? input : null;
}

/** Another machine may take long to answer, and what is typed meanwhile is meant for the place that was chosen. */
async function arrive(
  workbench: Workbench,
  to: Partial<Viewpoint>,
  ask: () => Promise<unknown>,
): Promise<unknown> {
  const { machine, onScreen } = workbench.state;
  workbench.lead();
  if (!machine && onScreen) return ask();
  const asked = machine && machine.state !== 'connected' ? Promise.resolve() : ask();
  flushSync(() => {
    workbench.moveAhead(to, asked);
    workbench.show();
  });
  return undefined;
}

export function goToWorkspace(workbench: Workbench, id: WorkspaceId): Promise<unknown> {
  return arrive(workbench, { workspace: id }, () => workbench.ask('workspaces.update', { id, active: true }));
}

/** Shows a pane and gives it the keyboard, even if it was the current one and a button had taken that. */
export async function goToPane(workbench: Workbench, id: PaneId): Promise<void> {
  const before = document.activeElement;
  await arrive(workbench, viewpointAt(workbench.state.app, id), () => workbench.ask('panes.focus', { id }));
  // A password box there may have taken the keyboard meanwhile.
  if (document.activeElement !== before && document.activeElement?.matches('[type=password]')) return;
  (currentView(workbench)?.terminal ?? currentInput(workbench))?.focus();
}

/** Gives the keyboard back to the terminal or composer, unless the pane has closed or been left. */
export function returnKeyboard(workbench: Workbench, pane: PaneId): void {
  if (workbench.state.onScreen && currentPane(workbench.state.app)?.id === pane)
    void goToPane(workbench, pane);
}

/** A shell's view, once it passes a test. One that has just come on screen takes a moment to be made and to catch up. */
export async function viewWhen(
  { views }: Workbench,
  shell: ShellId | undefined,
  patienceMs: number,
  passes: (view: TerminalView) => boolean,
): Promise<TerminalView | undefined> {
  for (
    const giveUp = performance.now() + patienceMs;
    shell && performance.now() < giveUp;
    await delay(POLL_MS)
  ) {
    const view = views.get(shell);
    if (view && passes(view)) return view;
  }
  return undefined;
}
