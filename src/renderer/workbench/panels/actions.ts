// Opening, closing and going to panels.
import type { PaneId, ShellId } from '@shared/ids';
import type { PaneState } from '@shared/state';
import { closePanel } from '../closing/actions';
import { paneSelector } from '../current';
import type { MenuItem } from '../dialogs/ContextMenu';
import { goToPane } from '../keyboard';
import type { Panel } from '../outlets';
import type { UiState, Workbench } from '../workbench';
import { type Arrangement, withAbsentFirst, withChanged, withOpened } from './arrangement';

/** An extension's panel has a slot even while the extension is off. */
const exists = ({ panels }: UiState, id: string): boolean => panels.some((panel) => panel.id === id);

const titleOf = ({ panels }: UiState, id: string): string =>
  panels.find((panel) => panel.id === id)?.title ?? id;

export function isOpen(state: UiState, pane: PaneId, id: string): boolean {
  return (
    exists(state, id) && (state.arrangements[pane]?.some((slot) => slot.id === id && slot.open) ?? false)
  );
}

/** A pane's view can hide its open panels. Asking for a hidden one must not close it, which may end a shell. */
const isOnShow = (state: UiState, pane: PaneId, id: string): boolean =>
  isOpen(state, pane, id) && state.panelsHidden?.pane !== pane;

/** An open panel stays on offer even with nothing to show, as after a `cd` out of a repository, so that it can be closed. */
export function offeredPanels(state: UiState, pane: PaneState): Panel[] {
  return state.panels.filter((panel) => isOpen(state, pane.id, panel.id) || panel.available(pane));
}

/** Takes in the stored arrangements of open panes. Where the page has one already, that is newer, and stays. */
async function adoptStored(workbench: Workbench): Promise<void> {
  const { panes = [] } = (await workbench.ask('panels.list', {})) ?? {};
  const { app, arrangements } = workbench.state;
  const all = [...panes.map(({ id, panels }) => [id, panels] as const), ...Object.entries(arrangements)];
  workbench.set({ arrangements: Object.fromEntries(all.filter(([id]) => id in app.panes)) });
}

/** Loads the arrangements now, and whenever a pane appears, because a reopened pane comes with its panels. */
export function loadArrangements(workbench: Workbench): Promise<void> {
  workbench.store.subscribe(({ app: { panes } }, { app: { panes: before } }) => {
    if (panes !== before && Object.keys(panes).some((id) => !(id in before))) void adoptStored(workbench);
  });
  return adoptStored(workbench);
}

export function rearrange(
  workbench: Workbench,
  id: PaneId,
  change: (slots: Arrangement) => Arrangement,
): void {
  const { arrangements } = workbench.state;
  const panels = change(withAbsentFirst(arrangements[id] ?? [], (panel) => exists(workbench.state, panel)));
  workbench.set({ arrangements: { ...arrangements, [id]: panels } });
  workbench.act('panels.arrange', { id, panels: [...panels] });
}

/** The pane's panels that show a private shell, which would end with them. */
function holdingShells(pane: PaneState): string[] {
  const panels = document.querySelectorAll<HTMLElement>(
    `${paneSelector(pane)} .panel:has(.private-terminal)`,
  );
  return [...panels].flatMap(({ dataset }) => dataset.panel ?? []);
}

export function openPanel(workbench: Workbench, pane: PaneState, id: string): void {
  if (!exists(workbench.state, id)) return workbench.set({ error: `There is no panel with the id "${id}".` });
  rearrange(workbench, pane.id, (slots) => withOpened(slots, id, holdingShells(pane)));
}

/** Closes a panel, and asks first if that would end something in a private shell. */
export function hidePanel(workbench: Workbench, pane: PaneState, id: string): void {
  const hide = (): void => rearrange(workbench, pane.id, (slots) => withChanged(slots, id, { open: false }));
  const terminals = document.querySelectorAll<HTMLElement>(
    `${paneSelector(pane)} .panel[data-panel="${CSS.escape(id)}"] .private-terminal`,
  );
  const shells = [...terminals].map(({ dataset }) => dataset.privateShell as ShellId);
  if (shells.length === 0) hide();
  else void workbench.attempt(closePanel(workbench, titleOf(workbench.state, id), shells, hide));
}

export function togglePanel(workbench: Workbench, pane: PaneState, id: string): void {
  const { state } = workbench;
  if (!offeredPanels(state, pane).some((panel) => panel.id === id))
    return workbench.set({ error: `The ${titleOf(state, id)} panel has nothing to show for this pane.` });
  if (isOnShow(state, pane.id, id)) hidePanel(workbench, pane, id);
  else openPanel(workbench, pane, id);
}

export function panelItems(workbench: Workbench, pane: PaneState): MenuItem[] {
  const { state } = workbench;
  return offeredPanels(state, pane).map((panel) => ({
    label: `${isOnShow(state, pane.id, panel.id) ? 'Hide' : 'Show'} ${panel.title} Panel`,
    active: panel.active(pane),
    run: () => togglePanel(workbench, pane, panel.id),
  }));
}

/** Moves the keyboard to the pane's next panel, and from the last one back to the pane. */
export async function focusNextPanel(workbench: Workbench, pane: PaneState): Promise<void> {
  const { panelsHidden } = workbench.state;
  if (panelsHidden?.pane === pane.id) return workbench.set({ error: panelsHidden.reason });
  const panels = [...document.querySelectorAll(`${paneSelector(pane)} .panel`)];
  if (panels.length === 0) return workbench.set({ error: 'This pane has no panel open.' });
  const next = panels[panels.findIndex((panel) => panel.contains(document.activeElement)) + 1];
  if (next) next.querySelector<HTMLElement>('.panel-handle')?.focus();
  else await goToPane(workbench, pane.id);
}
