// Opening panes and moving among them.
import type { Edge } from '@shared/layout';
import type { PaneState } from '@shared/state';
import { estimateSize } from '../terminal/estimate';
import type { Workbench } from '../workbench';
import { currentWorkspace } from './current';

export const paneSelector = (pane: PaneState): string => `[data-pane="${CSS.escape(pane.id)}"]`;

export function newTab(workbench: Workbench, from: PaneState | undefined): void {
  const size = estimateSize(workbench, '.stage', { width: 1, height: 1 });
  workbench.act('panes.create', { view: 'term', from: from?.id, focus: true, ...size });
}

export function split(workbench: Workbench, pane: PaneState, edge: Edge): void {
  const share = edge === 'right' ? { width: 0.5, height: 1 } : { width: 1, height: 0.5 };
  const size = estimateSize(workbench, paneSelector(pane), share);
  workbench.act('panes.create', { view: 'term', from: pane.id, edge, focus: true, ...size });
}

export function stepTab(workbench: Workbench, step: number): void {
  const { tabs = [], activeTab } = currentWorkspace(workbench.state.app) ?? {};
  const next = tabs.at((tabs.findIndex(({ id }) => id === activeTab) + step) % tabs.length);
  if (next) workbench.act('panes.focus', { id: next.focused });
}
