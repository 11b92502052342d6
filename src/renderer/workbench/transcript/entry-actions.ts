// What a transcript's buttons and links do in the workspace.
import { type MouseEvent, useState } from 'react';
import type { PaneId } from '@shared/ids';
import type { PaneState } from '@shared/state';
import { KEYBOARD_OS } from '../../client/platform';
import { linkModifier } from '../../terminal/platform-keys';
import type { EntryActions } from '../../transcript/entry-actions';
import { displayed, type HoveredLink } from '../../ui/LinkTarget';
import { currentComposer } from '../keyboard';
import { typeInDrawer } from '../terminal/shared-shell';
import { useWorkbench, type Workbench } from '../workbench';
import { tileActions } from './PreviewDialog';

function entryActions(
  workbench: Workbench,
  id: PaneId,
  onLink: (link: HoveredLink | undefined) => void,
): EntryActions {
  const { client } = workbench;
  const modifier = linkModifier(KEYBOARD_OS);
  const withPane = async (act: (pane: PaneState) => Promise<unknown>): Promise<void> => {
    const pane = workbench.state.app.panes[id];
    if (pane) await workbench.attempt(act(pane));
  };
  // A click that counts no presses is the Enter key, or a screen reader.
  const opens = (event: MouseEvent): boolean => event[modifier.key] || event.detail === 0;
  return {
    folds: new Map(),
    tiles: tileActions(workbench),
    copy: (text) => client.desktop('writeClipboard', text),
    openLink(url, event) {
      if (opens(event)) void workbench.attempt(client.desktop('openLink', url));
    },
    files: {
      locate: (path) =>
        client.call('editor.locate', { paths: [path], block_id: id }).then(
          ({ files: [file] }) => file ?? undefined,
          () => undefined,
        ),
      open: (place, event) => opens(event) && workbench.act('editor.open', { ...place, block_id: id }),
    },
    showLink(link) {
      if (!link) return onLink(undefined);
      const { top = 0, height = 0 } = link.element.closest('[role=log]')?.getBoundingClientRect() ?? {};
      onLink({
        target: displayed(link.url),
        hint: `${link.element.matches(':focus-visible') ? 'Enter' : `${modifier.label}+click`} to open`,
        low: link.element.getBoundingClientRect().top > top + height / 2,
      });
    },
    isOwnDevice(name) {
      const { app, machine } = workbench.state;
      return app.devices.some(
        (device) => device.device_id === machine?.device_id && device.name === (name ?? device.name),
      );
    },
    typeInDrawer: (command) => withPane((pane) => typeInDrawer(workbench, pane, command)),
    logIn: (method) => withPane(() => client.call('conversation.logIn', { id, method })),
    async retry(fresh) {
      await withPane(() => client.call('conversation.retry', { id, fresh }));
      // The button has gone, and has taken the keyboard with it.
      if (document.activeElement === document.body) currentComposer(workbench)?.focus();
    },
  };
}

/** A pane's entry actions, and the link that the person is pointing at. `change` replaces some of the usual actions. */
export function usePaneEntryActions(
  pane: PaneId,
  change?: (usual: EntryActions) => Partial<EntryActions>,
): [EntryActions, HoveredLink | undefined] {
  const workbench = useWorkbench();
  const [link, setLink] = useState<HoveredLink>();
  const [actions] = useState(() => {
    const usual = entryActions(workbench, pane, setLink);
    for (const feature of workbench.features) Object.assign(usual, feature.entryActions?.(workbench, pane));
    return { ...usual, ...change?.(usual) };
  });
  return [actions, link];
}
