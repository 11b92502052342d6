// Quoting a terminal's selection in a conversation's draft, or with no conversation in a new agent's first message.
import { paragraphs } from '@shared/draft';
import { panesOf } from '@shared/layout';
import type { PaneState } from '@shared/state';
import { converses, currentWorkspace, setDrawerFocused } from '../../../workbench/current';
import { goToPane } from '../../../workbench/layout/actions';
import type { Workbench } from '../../../workbench/workbench';
import * as launcher from '../../launcher/memory';
import { fenced } from './text';
import { draftOf } from './use-draft';

/** Of those not used since the window opened, the one whose status changed last. */
function lastConversation({ state: { app }, drafts }: Workbench): PaneState | undefined {
  const usedMs = ({ id }: PaneState): number => drafts.get(id)?.usedMs ?? 0;
  return (currentWorkspace(app)?.tabs ?? [])
    .flatMap(({ layout }) => panesOf(layout).flatMap((id) => app.panes[id] ?? []))
    .filter(converses)
    .sort((a, b) => usedMs(b) - usedMs(a) || b.statusSinceMs - a.statusSinceMs)[0];
}

export async function quoteSelection(
  workbench: Workbench,
  text: string,
  from: PaneState | undefined,
): Promise<void> {
  if (text.trim() === '') return workbench.set({ error: 'Select some text in a terminal first.' });
  const pane = from && converses(from) ? from : lastConversation(workbench);
  if (!pane) {
    launcher.saveDraft(paragraphs(launcher.draft(), fenced(text)));
    return workbench.run('agent.new', from);
  }
  const saved = await workbench.client.call('conversation.state', { id: pane.id });
  draftOf(workbench, pane.id, saved).add(fenced(text));
  setDrawerFocused(workbench, pane, false);
  await goToPane(workbench, pane.id);
}
