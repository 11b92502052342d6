import type { Output } from '@shared/api';
import type { workspaceOperations } from '@shared/api/workspaces';
import { panesOf } from '@shared/layout';
import type { Workspace } from '@shared/state';
import type { Uses } from '../services';
import { directoryField } from './fields';
import type { Handlers } from './handler';

function summary({ id, name, folder }: Workspace): Output<'workspaces.create'> {
  return { workspace_id: id, name, folder };
}

export function workspaceHandlers({
  access,
  system,
  lifecycle,
  panes,
  statuses,
  workspaces,
}: Uses<'access' | 'lifecycle' | 'panes' | 'statuses' | 'system' | 'workspaces'>): Handlers<
  keyof typeof workspaceOperations
> {
  return {
    'workspaces.list': () => ({ workspaces: workspaces.all.map(summary) }),

    'workspaces.create': ({ folder, name }) =>
      summary(workspaces.create(directoryField(system, 'folder', folder), name)),

    'workspaces.update'({ id, name, folder, teamwork, active }) {
      const workspace = workspaces.get(id);
      workspaces.update(workspace, {
        name,
        teamwork,
        folder: folder === undefined ? undefined : directoryField(system, 'folder', folder),
      });
      if (active) workspaces.activate(workspace);
      return summary(workspace);
    },

    'workspaces.close': ({ id, keep }) => lifecycle.closeWorkspace(workspaces.get(id), keep),

    async 'tabs.close'({ id, keep }) {
      const inside = panesOf(workspaces.tab(id).tab.layout).map((pane) => panes.get(pane));
      await lifecycle.close(inside, keep);
    },

    'tabs.update': ({ id, ...changes }) => workspaces.updateTab(id, changes),

    'panes.focus'({ id }, { caller }) {
      workspaces.focus(access.pane(caller, id, 'teammate').id);
      statuses.noteSeen(panes.get(id));
      panes.shown.emit(panes.get(id));
    },

    'panes.move'({ id, target, edge, workspace_id, focus }) {
      if (target && edge) workspaces.move(id, { beside: target, edge });
      else if (target) workspaces.swap(id, target);
      else workspaces.move(id, { workspace: workspace_id ?? workspaces.locate(id).workspace.id });
      if (focus) workspaces.focus(id);
    },
  };
}
