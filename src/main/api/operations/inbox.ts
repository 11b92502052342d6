import type { inboxOperations } from '@shared/api/inbox';
import { RequestError } from '@shared/errors';
import { WORDS } from '../../agents/conversation/words';
import type { Pane } from '../../workspace/panes/pane';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function inboxHandlers(
  services: Uses<'access' | 'conversations' | 'inbox' | 'panes' | 'resumptions' | 'statuses' | 'tracker'>,
): Handlers<keyof typeof inboxOperations> {
  const { access, conversations, inbox, panes, resumptions, statuses, tracker } = services;
  const continuing = new WeakSet<Pane>();

  return {
    'inbox.list': (_input, { caller }) => ({
      events: inbox.all.flatMap((event) => {
        const pane = panes.get(event.block_id);
        return access.sees(caller, pane) ? { ...event, title: tracker.titleOf(pane) } : [];
      }),
    }),

    'inbox.read'({ ids }, { caller }) {
      const seen = new Set(access.panes(caller).map(({ id }) => id));
      inbox.markRead(({ id, blockId }) => seen.has(blockId) && (ids?.includes(id) ?? true));
    },

    'panes.mark': ({ id, as }) =>
      as === 'unread' ? statuses.markUnread(panes.get(id)) : statuses.dismiss(panes.get(id)),

    async 'panes.continue'({ id }, { caller }) {
      const pane = access.pane(caller, id);
      if (!statuses.reported(pane).interrupted || continuing.has(pane))
        throw new RequestError(409, 'That pane has no interrupted turn to continue.');
      if (pane.record.view === 'agent') return conversations.of(pane).goOn();
      continuing.add(pane);
      await resumptions
        .tell(pane, WORDS.goOn, access.typist(caller), () => statuses.dismiss(pane))
        .finally(() => continuing.delete(pane));
    },
  };
}
