import type { paneOperations, PaneSummary } from '@shared/api/panes';
import { RequestError } from '@shared/errors';
import { clampRatio } from '@shared/layout';
import type { Caller } from '../../access/credentials';
import { type Pane, remotePlaceOf } from '../../workspace/panes/pane';
import type { Uses } from '../services';
import { checkedConnection } from './consent';
import type { Handlers } from './handler';
import { type OpeningServices, openPane } from './open-pane';

export function paneHandlers(
  services: OpeningServices & Uses<'claims' | 'credentials' | 'ports' | 'statuses' | 'terminals'>,
): Handlers<keyof typeof paneOperations> {
  const { access, panes, claims, lifecycle, statuses, teamwork, terminals, tracker, workspaces } = services;

  function summary(caller: Caller, pane: Pane): PaneSummary {
    const { record } = pane;
    const opener = record.openedBy && panes.find(record.openedBy);
    return {
      block_id: pane.id,
      workspace_id: workspaces.locate(pane.id).workspace.id,
      view: record.view,
      title: tracker.titleOf(pane),
      cwd: pane.cwd,
      connection: record.connection,
      durable: record.durable,
      status: statuses.of(pane).status,
      decided_by: statuses.basisOf(pane) ?? null,
      interrupted: statuses.reported(pane).interrupted ?? false,
      private: record.private,
      shell_id: pane.sharedShell?.id ?? null,
      provider: record.provider,
      typed_agent: record.typedAgent?.id ?? null,
      model: record.launch.model ?? null,
      opened_by: opener && !access.sees(caller, opener) ? null : record.openedBy,
      worktree: record.worktree,
      waiting: record.waiting,
      listening: services.ports.ofPane(pane.id),
    };
  }

  /** Every refusal comes before either of the pane's shells is replaced. */
  async function setDurable(pane: Pane, durable: boolean): Promise<void> {
    if (durable) await services.durables.check(remotePlaceOf(pane.record)?.connection);
    const movesDrawer = durable && (await claims.mustMove(pane));
    await terminals.setDurable(pane, durable);
    if (movesDrawer) await claims.renew(pane);
  }

  return {
    'panes.create': async (input, call) => summary(call.caller, await openPane(services, call, input)),

    'panes.list': (_input, { caller }) => ({
      panes: access.panes(caller).map((pane) => summary(caller, pane)),
    }),

    async 'panes.update'(input, { caller }) {
      const pane = access.pane(caller, input.id, 'teammate');
      const withheld =
        caller.kind === 'agent' && Object.keys(input).find((field) => !['id', 'title'].includes(field));
      if (withheld) throw new RequestError(403, `${withheld}: only the person changes that.`);
      if (input.manager && pane.hasAgent)
        throw new RequestError(
          409,
          "manager: an agent's pane cannot manage others. Allow it teamwork instead.",
        );
      if (input.durable !== undefined) await setDurable(pane, input.durable);
      const { record } = pane;
      const title = input.title === undefined ? record.title : input.title || null;
      panes.update(pane, {
        title,
        titleGenerated: record.titleGenerated && title === record.title,
        private: input.private ?? record.private,
        manager: input.manager ?? record.manager,
        drawerOpen: input.drawer_open ?? record.drawerOpen,
        drawerRatio: clampRatio(input.drawer_ratio ?? record.drawerRatio),
      });
      if (input.teammate !== undefined) teamwork.setTeammate(pane, input.teammate);
      return summary(caller, pane);
    },

    async 'panes.close'({ id, keep, remove_worktree }, { caller }) {
      const pane = access.pane(caller, id, 'opener');
      const worktree = pane.record.worktree && services.worktreeRecords.around(pane.record.worktree.path);
      await lifecycle.close([pane], keep);
      if (!remove_worktree || !worktree) return {};
      // Another pane may have gone into it a moment ago.
      await Promise.all(panes.all.map((other) => tracker.refresh(other)));
      return { worktree: await services.removals.remove(worktree) };
    },

    'panes.status': ({ id, status, message }, { caller }) =>
      statuses.set(access.pane(caller, id), status, message),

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
