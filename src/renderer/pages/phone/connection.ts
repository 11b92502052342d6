// The page's link to Tandem, and a store of what it has brought: what this device may see, and whether that is current.
import { create } from 'zustand';
import { applyPatch } from '@shared/patch';
import type { ViewerState } from '@shared/viewer';
import { browserLink } from '../../client/browser-link';
import { forgetToken, token } from '../../client/session';

/** Between tries at something that Tandem has refused, such as a stream over a limit. */
export const REFUSED_RETRY_MS = 2000;

export const link = browserLink('phone');

interface Connection {
  pairing: 'paired' | 'unpaired' | 'revoked';
  /** The last that was sent, which is kept while the page reconnects. */
  state: ViewerState | undefined;
  /** Set while the terminal on the page has no feed. `refusal` is Tandem's reason, if it gave one. */
  feedDown: { refusal?: string | undefined } | undefined;
}

export const useConnection = create<Connection>(() => ({
  pairing: 'unpaired',
  state: undefined,
  feedDown: undefined,
}));

link.messages.on((message) => {
  if (message.type === 'state') useConnection.setState({ state: message.state });
  if (message.type === 'patch')
    useConnection.setState(({ state }) => ({ state: applyPatch(state, message.patch) }));
});

/** Whether this device may type, message agents and answer approvals. */
export const useCanType = (): boolean => useConnection(({ state }) => (state?.grant ?? 'view') !== 'view');

/** Keeps the link up until this device is revoked. */
export async function connect(): Promise<void> {
  if (useConnection.getState().pairing === 'paired') return;
  useConnection.setState({ pairing: 'paired' });
  for (;;) {
    const tried = token();
    await link.run();
    // Pairing again revokes the old token, but by then the page has a new one.
    if (token() !== tried) continue;
    if (link.state.getState().phase === 'unknown') break;
    await new Promise((resolve) => setTimeout(resolve, REFUSED_RETRY_MS));
  }
  forgetToken();
  useConnection.setState({ pairing: 'revoked', state: undefined });
}
