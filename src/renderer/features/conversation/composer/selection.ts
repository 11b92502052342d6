// Quoting a terminal's selection in a conversation's draft.
import { panesOf } from '@shared/layout';
import type { PaneState } from '@shared/state';
import { currentWorkspace, isConversation } from '../../../workbench/current';
import { goToPane, setDrawerFocused } from '../../../workbench/keyboard';
import type { Feature, Workbench } from '../../../workbench/workbench';
import { draftOf, drafts } from './use-draft';

/** The conversation whose composer was used last. Among those never used, the one whose status changed last. */
function lastConversation(workbench: Workbench): PaneState | undefined {
  const { app } = workbench.state;
  const usedMs = ({ id }: PaneState): number => drafts.get(workbench.keyOf(id))?.usedMs ?? 0;
  return (currentWorkspace(app)?.tabs ?? [])
    .flatMap(({ layout }) => panesOf(layout).flatMap((id) => app.panes[id] ?? []))
    .filter(isConversation)
    .sort((a, b) => usedMs(b) - usedMs(a) || b.statusSinceMs - a.statusSinceMs)[0];
}

async function addQuote(workbench: Workbench, quote: string, pane: PaneState): Promise<void> {
  const saved = await workbench.client.call('conversation.state', { id: pane.id });
  draftOf(workbench, pane.id, saved).add(quote);
  setDrawerFocused(workbench, pane, false);
  await goToPane(workbench, pane.id);
}

export const takeQuote: Feature['takeQuote'] = (workbench, quote, from) => {
  const pane = from && isConversation(from) ? from : lastConversation(workbench);
  return pane && addQuote(workbench, quote, pane);
};
