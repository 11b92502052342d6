// Lets a pane's agent or command go ahead, once it no longer has to wait for a set-up or an approval.
import type { Conversations } from '../agents/conversation/conversations';
import type { Pane } from '../workspace/panes/pane';
import type { Panes } from '../workspace/panes/panes';
import type { Statuses } from '../workspace/panes/statuses';
import type { Terminals } from '../workspace/panes/terminals';

export interface WaitingServices {
  panes: Panes;
  statuses: Statuses;
  terminals: Terminals;
  conversations: Conversations;
}

export function release({ panes, statuses, terminals, conversations }: WaitingServices, pane: Pane): void {
  if (!pane.record.waiting || !panes.isOpen(pane)) return;
  panes.update(pane, { waiting: false });
  statuses.set(pane, 'idle');
  if (pane.record.view === 'term') terminals.release(pane);
  else conversations.of(pane).release();
}
