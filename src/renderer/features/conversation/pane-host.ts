// What a transcript's buttons and links do in the workspace.
import { createElement } from 'react';
import type { PaneId } from '@shared/ids';
import type { PaneState } from '@shared/state';
import { KEYBOARD_OS } from '../../client/platform';
import { linkModifier } from '../../terminal/habits';
import { displayed, type HoveredLink } from '../../terminal/links';
import type { EntryHost } from '../../transcript/entries/host';
import { currentComposer } from '../../workbench/layout/current';
import type { Workbench } from '../../workbench/workbench';
import { tileHost } from '../attachments/workspace-host';
import { enterDrawer, typeInDrawer } from '../drawer/actions';
import { CardActions } from '../extensions/CardActions';
import { showSubagent } from '../subagents/actions';

export function paneHost(
  workbench: Workbench,
  id: PaneId,
  view: { onFold: () => void; onLink: (link: HoveredLink | undefined) => void },
): EntryHost {
  const { client } = workbench;
  const modifier = linkModifier(KEYBOARD_OS);
  const withPane = async (act: (pane: PaneState) => Promise<unknown>): Promise<void> => {
    const pane = workbench.state.app.panes[id];
    if (pane) await workbench.attempt(act(pane));
  };
  return {
    folds: new Map(),
    tiles: tileHost(workbench),
    onFold: view.onFold,
    copy: (text) => client.desktop('writeClipboard', text),
    openLink(url, event) {
      // A click that counts no presses is the Enter key, or a screen reader.
      if (event[modifier.key] || event.detail === 0) void workbench.attempt(client.desktop('openLink', url));
    },
    showLink(link) {
      if (!link) return view.onLink(undefined);
      const { top = 0, height = 0 } = link.element.closest('[role=log]')?.getBoundingClientRect() ?? {};
      view.onLink({
        target: displayed(link.url),
        hint: `${link.element.matches(':focus-visible') ? 'Enter' : `${modifier.label}+click`} to open`,
        low: link.element.getBoundingClientRect().top > top + height / 2,
      });
    },
    openDrawer: () => void withPane((pane) => enterDrawer(workbench, pane)),
    openSubagent: (subagent) => showSubagent(workbench, id, subagent),
    typeInDrawer: (command) => withPane((pane) => typeInDrawer(workbench, pane, command)),
    cardActions: (card) => createElement(CardActions, { pane: id, card }),
    async retry(fresh) {
      await withPane(() => client.call('conversation.retry', { id, fresh }));
      // The button has gone, and has taken the keyboard with it.
      if (document.activeElement === document.body) currentComposer(workbench)?.focus();
    },
  };
}
