// What entries need from the page that shows them, so that the workspace and a phone can share them.
import { createContext, type MouseEvent, type ReactNode, useContext, useState } from 'react';
import type { Card } from 'tandem-extension';
import type { TileActions } from './attachments/tile';

export interface EntryActions {
  /** What the person has opened or closed. It outlives the entries' elements. */
  readonly folds: Map<string, boolean>;
  readonly tiles: TileActions;
  /** The person has opened or closed something. */
  onFold?(): void;
  copy(text: string): Promise<void>;
  /** A link was clicked. Its address is http, https or mailto. */
  openLink(url: string, event: MouseEvent): void;
  /** The pointer or the keyboard has come to a link, or has left it. */
  showLink?(link: { url: string; element: Element } | undefined): void;
  /** With these, a `file:line` in a reply is a link once its file is found. `locate` gives its absolute path. */
  files?: {
    locate(path: string): Promise<string | undefined>;
    open(
      place: { path: string; line?: number | undefined; column?: number | undefined },
      event: MouseEvent,
    ): void;
  };
  /** To another machine this window is a device, whose messages are the person's own. A first message has no name. */
  isOwnDevice?: (name: string | undefined) => boolean;
  /** Each action from here on has a button, which is not drawn if the page leaves the action out. */
  openSubagent?(id: string): void;
  typeInDrawer?(command: string): Promise<void>;
  retry?(fresh: boolean): Promise<void>;
  logIn?(method: string): Promise<void>;
  /** The buttons that extensions put on a card. */
  cardActions?(card: Card): ReactNode;
}

export const EntryActionsContext = createContext<EntryActions | null>(null);

export function useEntryActions(): EntryActions {
  const actions = useContext(EntryActionsContext);
  if (!actions) throw new Error('This component needs an EntryActionsContext above it.');
  return actions;
}

/** Whether something is open, and how to toggle it. `usually` holds until the person has chosen. */
export function useFold(key: string, usually = false): [boolean, () => void] {
  const actions = useEntryActions();
  const [chosen, setChosen] = useState(() => actions.folds.get(key));
  const open = chosen ?? usually;
  const toggle = (): void => {
    actions.onFold?.();
    actions.folds.set(key, !open);
    setChosen(!open);
  };
  return [open, toggle];
}
