import type { paneOperations, PaneSummary } from '@shared/api/panes';
import { clampRatio } from '@shared/layout';
import type { Caller } from '../../access/credentials';
import { type Pane, remotePlaceOf } from '../../workspace/panes/pane';
import type { Uses } from '../services';
import { checkedConnection } from './consent';
import type { Handlers } from './handler';
import { type OpeningServices, openPane } from './open-pane';

export function paneHandlers(
  services: OpeningServices & Uses<'claims' | 'credentials'>,
): Handlers<keyof typeof paneOperations> {
  const { access, panes, claims, teamwork, tracker, worktrees } = services;

  function summary(caller: Caller, pane: Pane): PaneSummary {
    const opener = pane.record.openedBy && panes.find(pane.record.openedBy);
    return { ...panes.summary(pane), ...(opener && !access.sees(caller, opener) && { opened_by: null }) };
  }

  return {
    'panes.create': async (input, call) => summary(call.caller, await openPane(services, call, input)),

    'panes.list': (_input, { caller }) => ({
      panes: access.panes(caller).map((pane) => summary(caller, pane)),
    }),

    async 'panes.update'(input) {
      const pane = panes.get(input.id);
      if (input.durable)
        await services.durables.check(pane.record.view, remotePlaceOf(pane.record)?.connection);
      if (input.durable !== undefined) await panes.terminals.setDurable(pane, input.durable);
      const { record } = pane;
      panes.update(pane, {
        title: input.title === undefined ? record.title : input.title || null,
        private: input.private ?? record.private,
        drawerOpen: input.drawer_open ?? record.drawerOpen,
        drawerRatio: clampRatio(input.drawer_ratio ?? record.drawerRatio),
      });
      if (input.teammate !== undefined) teamwork.setTeammate(pane, input.teammate);
      return panes.summary(pane);
    },

    async 'panes.close'({ id, keep, remove_worktree }, { caller }) {
      const pane = access.pane(caller, id, 'opener');
      const { worktree } = pane.record;
      await panes.close([pane], keep);
      if (!remove_worktree || !worktree) return {};
      // Another pane may have gone into it a moment ago.
      await Promise.all(panes.all.map((other) => tracker.refresh(other)));
      return { worktree: await worktrees.remove(worktree) };
    },

    'panes.status'({ id, status, message }, { caller }) {
      panes.setStatus(access.pane(caller, id), status, message);
      return {};
    },

    'panes.token': ({ id }) => ({ token: services.credentials.tokenOf(panes.get(id).id) }),

    async 'panes.drawer'({ id, fresh, ...request }, { caller }) {
      await checkedConnection(services, caller, request.connection);
      const pane = panes.get(id);
      const { connection } = request;
      return {
        shell_id: (await (fresh ? claims.renew(pane, { connection }) : claims.claim(pane, request))).shell.id,
      };
    },
  };
}
