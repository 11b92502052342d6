import type { projectOperations } from '@shared/api/projects';
import { commandLine } from '@system/paths';
import { realPath } from '../../repository/worktrees/folders';
import { sourceAround } from '../../repository/worktrees/source';
import { draftFiles, draftLayout, writeDrafts } from '../../work/drafts';
import { layoutOf } from '../../work/layout';
import type { Uses } from '../services';
import { directoryField } from './fields';
import type { Handlers } from './handler';

export function projectHandlers(
  services: Uses<'git' | 'panes' | 'projects' | 'system' | 'tracker' | 'workspaces' | 'worktreeRecords'>,
): Handlers<keyof typeof projectOperations> {
  const { git, panes, projects, system, tracker, workspaces, worktreeRecords } = services;
  return {
    'projects.open': ({ folder }) => projects.open(directoryField(system, 'folder', folder)),

    async 'projects.draft'({ folder: given, layout_of }) {
      const folder = realPath(directoryField(system, 'folder', given));
      if (!layout_of) {
        const { path } = await sourceAround(git, worktreeRecords, folder);
        return { folder: path, files: await draftFiles(git, path) };
      }
      await Promise.all(panes.all.map((pane) => tracker.refresh(pane)));
      const layout = layoutOf(
        workspaces.get(layout_of),
        folder,
        (id) => panes.get(id).record,
        (argv) => commandLine(system, 'bash', argv),
      );
      return { folder, files: [draftLayout(folder, layout)] };
    },

    'projects.write'({ folder: given, files }) {
      const folder = realPath(directoryField(system, 'folder', given));
      writeDrafts(folder, files);
      for (const workspace of workspaces.all)
        if (realPath(workspace.folder) === folder) projects.decline(workspace.id);
    },

    'projects.decline': ({ workspace_id }) => projects.decline(workspace_id),
  };
}
