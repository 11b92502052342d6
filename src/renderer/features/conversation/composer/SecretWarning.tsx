// Says that the composer is the wrong place for the password that the drawer is asking for.
import { KeyRound } from 'lucide-react';
import { type ReactNode, useLayoutEffect } from 'react';
import { useStore } from 'zustand';
import type { PaneState } from '@shared/state';
import { paneSelector } from '../../../workbench/current';
import { enterDrawer } from '../../../workbench/terminal/shared-shell';
import { useWorkbench } from '../../../workbench/workbench';
import type { Draft } from './draft';

export function SecretWarning({ pane, draft }: { pane: PaneState; draft: Draft }): ReactNode {
  const workbench = useWorkbench();
  const prompted = Boolean(pane.sharing?.secret);
  const maybeSecret = useStore(draft.store, (state) => state.maybeSecret);
  useLayoutEffect(() => draft.setPrompted(prompted), [draft, prompted]);
  if (!prompted && !maybeSecret) return null;

  const goToPrompt = async (): Promise<void> => {
    if (!pane.drawerOpen) return enterDrawer(workbench, pane);
    document.querySelector<HTMLElement>(`${paneSelector(pane)} .secret-box input`)?.focus();
  };
  return (
    <div className="secret-warning" data-held={maybeSecret}>
      <KeyRound />
      <p role="alert">
        {maybeSecret
          ? 'This may hold a password, so Enter will not send it to the agent. Clear it, or use the arrow button if it does not.'
          : 'Type the password in the drawer. What you type here goes to the agent.'}
      </p>
      {prompted && (
        <button className="button small" onClick={() => void workbench.attempt(goToPrompt())}>
          Go to the prompt
        </button>
      )}
    </div>
  );
}
