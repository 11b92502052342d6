// What a transcript's buttons and links do in the workspace.
import { createElement } from 'react';
import type { PaneId } from '@shared/ids';
import type { PaneState } from '@shared/state';
import { KEYBOARD_OS } from '../../client/platform';
import { CardActions } from '../../features/extensions/CardActions';
import { showSubagent } from '../../features/subagents/actions';
import { linkModifier } from '../../terminal/habits';
import type { EntryActions } from '../../transcript/entry-actions';
import { currentComposer } from '../current';
import { displayed, type HoveredLink } from '../terminal/links';
import { enterDrawer, typeInDrawer } from '../terminal/shared-shell';
import type { Workbench } from '../workbench';
import { tileActions } from './tile-actions';

export function entryActions(
  workbench: Workbench,
  id: PaneId,
  view: { onFold: () => void; onLink: (link: HoveredLink | undefined) => void },
): EntryActions {
  const { client } = workbench;
  const modifier = linkModifier(KEYBOARD_OS);
  const withPane = async (act: (pane: PaneState) => Promise<unknown>): Promise<void> => {
    const pane = workbench.state.app.panes[id];
    if (pane) await workbench.attempt(act(pane));
  };
  return {
    folds: new Map(),
    tiles: tileActions(workbench),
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
