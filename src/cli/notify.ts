import type { PaneStatus } from '@shared/api/panes';
import { call, paneEndpoint } from './instance';

export async function notify(words: string[], { status }: { status: PaneStatus }): Promise<void> {
  const endpoint = paneEndpoint();
  const id = process.env.TANDEM_PANE;
  if (!endpoint || !id)
    throw new Error('`tandem notify` sets the status of the pane that it is run in, and this is not one.');
  await call(endpoint, 'panes.status', { id, status, message: words.join(' ') || undefined });
}
