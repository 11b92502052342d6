// Quoting a selection to an agent in its text interface. It is pasted into the message box, and the person sends it.
import { ownShellId } from '@shared/ids';
import { panesIn } from '@shared/layout';
import { providerName } from '@shared/providers';
import type { PaneState } from '@shared/state';
import { disarm } from '../../terminal/paste-text';
import { currentWorkspace, isConversation } from '../../workbench/current';
import { drawerHasKeyboard, goToPane, setDrawerFocused, viewWhen } from '../../workbench/keyboard';
import { agentOf } from '../../workbench/terminal/together';
import type { Feature, Workbench } from '../../workbench/workbench';

/** An agent that is being resumed takes some seconds to show its message box. */
const READY_MS = 15_000;

/** The one whose drawer it came from, or else the one that the person was last in. Failing that, the latest to change. */
function recipient({ state }: Workbench, from: PaneState | undefined): PaneState | undefined {
  const { app, visited } = state;
  if (from && agentOf(from) !== null && (isConversation(from) || drawerHasKeyboard(state, from))) return from;
  const workspace = currentWorkspace(app);
  const agents = (workspace ? panesIn(workspace) : [])
    .flatMap((id) => app.panes[id] ?? [])
    .filter(
      (pane) =>
        agentOf(pane) !== null &&
        (isConversation(pane) || pane.dormant || (pane.shell?.exitCode === null && pane.offer === null)),
    );
  const rank = (pane: PaneState): number =>
    pane.id === from?.id ? Infinity : visited.indexOf(pane.id) + 1 || visited.length + 1;
  return agents.toSorted((a, b) => rank(a) - rank(b) || b.statusSinceMs - a.statusSinceMs)[0];
}

async function paste(workbench: Workbench, quote: string, pane: PaneState): Promise<void> {
  const name = providerName(agentOf(pane) ?? '');
  const now = (): PaneState | undefined => workbench.state.app.panes[pane.id];
  setDrawerFocused(workbench, pane, false);
  await goToPane(workbench, pane.id);
  const asks = (): boolean => now()?.status === 'needs_input';
  const view = await viewWhen(workbench, ownShellId(pane.id), READY_MS, ({ terminal }) => {
    return asks() || (now()?.offer === null && terminal.modes.bracketedPasteMode);
  });
  if (view && !asks()) return view.terminal.paste(disarm(quote));
  await workbench.client.desktop('writeClipboard', quote);
  throw new Error(
    `${name} ${asks() ? 'is asking you something' : 'is not taking text'}, so the selection was copied. Paste it when it is ready.`,
  );
}

/** A conversation is left to its own feature. */
export const takeQuote: Feature['takeQuote'] = (workbench, quote, from) => {
  const pane = recipient(workbench, from);
  return pane && !isConversation(pane) ? paste(workbench, quote, pane) : undefined;
};
