import type { TEAMWORK_COMMANDS } from '@shared/commands/agents';
import type { PaneState } from '@shared/state';
import { onPane } from '../../workbench/commands/action';
import { paneSelector } from '../../workbench/current';
import { goToPane } from '../../workbench/layout/actions';
import type { Action, Workbench } from '../../workbench/workbench';

/** This pane's, or else the oldest anywhere. */
async function focusApproval(workbench: Workbench, current: PaneState | undefined): Promise<void> {
  const asked = ({ approvals }: PaneState): number => approvals[0]?.asked_ms ?? Infinity;
  const [oldest] = Object.values(workbench.state.app.panes).sort((a, b) => asked(a) - asked(b));
  const pane = [current, oldest].find((each) => each?.approvals.length);
  if (!pane) return;
  await goToPane(workbench, pane.id);
  // After the pane has been drawn, and its terminal has taken the keyboard.
  await new Promise(requestAnimationFrame);
  document.querySelector<HTMLElement>(`${paneSelector(pane)} .approval :is(input, button:enabled)`)?.focus();
}

export const teamworkActions: Record<keyof typeof TEAMWORK_COMMANDS, Action> = {
  'approval.focus': focusApproval,
  'pane.teammate': onPane((workbench, { id, teammateIn }) =>
    workbench.act('panes.update', { id, teammate: teammateIn === null }),
  ),
};
