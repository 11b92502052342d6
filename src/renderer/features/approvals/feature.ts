import { flushSync } from 'react-dom';
import type { PaneState } from '@shared/state';
import { paneSelector } from '../../workbench/current';
import { goToPane } from '../../workbench/keyboard';
import type { Feature, Workbench } from '../../workbench/workbench';
import { LoneApproval, PaneApproval } from './PaneApproval';
import { DrawerSecret } from './SecretBox';

/** Goes to this pane's approval, or else to the oldest anywhere. */
async function focusApproval(from: Workbench, current: PaneState | undefined): Promise<void> {
  const connecting = [from, ...from.all].find(({ state }) => state.machine?.approvals.length);
  if (connecting && !current?.approvals.length) {
    flushSync(() => connecting.show());
    return document
      .querySelector<HTMLElement>('main > section > .approval :is(input, button:enabled)')
      ?.focus();
  }
  const asked = ({ pane }: { pane: PaneState }): number => pane.approvals[0]?.asked_ms ?? Infinity;
  const [oldest] = from.all
    .flatMap((workbench) => Object.values(workbench.state.app.panes).map((pane) => ({ workbench, pane })))
    .sort((a, b) => asked(a) - asked(b));
  const { workbench, pane } = current?.approvals.length ? { workbench: from, pane: current } : (oldest ?? {});
  if (!workbench || !pane?.approvals.length) return;
  await goToPane(workbench, pane.id);
  // After the pane has been drawn, and its terminal has taken the keyboard.
  await new Promise(requestAnimationFrame);
  document.querySelector<HTMLElement>(`${paneSelector(pane)} .approval :is(input, button:enabled)`)?.focus();
}

export const approvals = {
  commands: { 'approval.focus': focusApproval },
  outlets: { paneQuestions: PaneApproval, drawerQuestions: DrawerSecret, approval: LoneApproval },
} satisfies Feature;
