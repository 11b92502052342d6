import type { paneOperations } from '@shared/api/panes';
import { RequestError } from '@shared/errors';
import { clampRatio } from '@shared/layout';
import { requireLocal } from '../panes/claim';
import { DEFAULT_PANE_SIZE } from '../panes/panes';
import { directoryField } from './fields';
import type { Context, Handlers } from './handler';

export function paneHandlers(context: Context): Handlers<keyof typeof paneOperations> {
  const { host, access, panes, workspaces, claims, launcher, tracker, worktrees } = context;
  return {
    async 'panes.create'(input) {
      requireLocal(input.connection);
      if (input.durable)
        throw new RequestError(400, 'durable: shells that outlive the app are not available.');
      if (input.command && input.view !== 'term')
        throw new RequestError(400, 'command: only a terminal pane runs one.');
      if (input.edge && !input.from) throw new RequestError(400, 'from: name the pane to split.');
      if (input.command || input.provider) await launcher.commandEnvironment();
      if (input.from) await tracker.refresh(panes.get(input.from));
      const from = input.from && panes.get(input.from);
      const home = from ? workspaces.locate(from.id).workspace : workspaces.active;
      const workspace = input.workspace_id ? workspaces.get(input.workspace_id) : home;
      const inherited = from
        ? panes.directoryOf(from)
        : host.isDirectory(workspace.folder)
          ? workspace.folder
          : host.home;
      const cwd = input.cwd ? directoryField(host, 'cwd', input.cwd) : inherited;
      const hint = input.title || input.prompt || input.provider || '';
      const made =
        input.worktree || input.branch ? await worktrees.create(cwd, input.branch, hint) : undefined;
      try {
        const pane = panes.open({
          ...input,
          cwd: made?.cwd ?? cwd,
          worktree: made?.worktree,
          size: { rows: input.rows ?? DEFAULT_PANE_SIZE.rows, cols: input.cols ?? DEFAULT_PANE_SIZE.cols },
          place: from && input.edge ? { beside: from.id, edge: input.edge } : { workspace: workspace.id },
        });
        if (input.focus) workspaces.focus(pane.id);
        return panes.summary(pane);
      } catch (error) {
        if (made) await worktrees.remove(made.worktree);
        throw error;
      }
    },

    'panes.list': () => ({ panes: panes.all.map((pane) => panes.summary(pane)) }),

    'panes.update'(input) {
      const pane = panes.get(input.id);
      const { record } = pane;
      panes.update(pane, {
        title: input.title === undefined ? record.title : input.title || null,
        private: input.private ?? record.private,
        drawerOpen: input.drawer_open ?? record.drawerOpen,
        drawerRatio: clampRatio(input.drawer_ratio ?? record.drawerRatio),
      });
      return panes.summary(pane);
    },

    async 'panes.close'({ id, keep, remove_worktree }) {
      const pane = panes.get(id);
      const { worktree } = pane.record;
      await panes.close([pane], keep);
      return { worktree: remove_worktree && worktree ? await worktrees.remove(worktree) : undefined };
    },

    'panes.status'({ id, status, message }, { caller }) {
      panes.setStatus(access.pane(caller, id), status, message);
      return {};
    },

    'panes.token': ({ id }) => ({ token: context.credentials.tokenOf(panes.get(id).id) }),

    async 'panes.drawer'({ id, fresh, ...size }) {
      const pane = panes.get(id);
      return { shell_id: (fresh ? claims.renew(pane) : await claims.claim(pane, size)).shell.id };
    },
  };
}
