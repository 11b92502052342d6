// Opening a folder, and writing its project file.
import { FileCog, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { PROJECT_FILE } from '@shared/project';
import type { PaneState } from '@shared/state';
import { IconButton } from '../../ui/IconButton';
import { currentWorkspace, localFolder } from '../../workbench/current';
import { type Feature, useUi, useWorkbench, type Workbench } from '../../workbench/workbench';
import { ProjectDialog } from './ProjectDialog';

async function openFolder({ client }: Workbench): Promise<void> {
  const folder = await client.desktop('chooseFolder');
  if (folder) await client.call('projects.open', { folder });
}

/** For the workspace's folder or, if that is in no repository, the pane's. */
async function editProject(workbench: Workbench, pane?: PaneState): Promise<void> {
  const { client, state } = workbench;
  const draftOf = (folder = state.app.home): ReturnType<typeof client.call<'projects.draft'>> =>
    client.call('projects.draft', { folder });
  const draft = await draftOf(currentWorkspace(state.app)?.folder).catch(() =>
    draftOf(localFolder(pane) ?? currentWorkspace(state.app)?.folder),
  );
  const about = 'These say how each new worktree is made ready. Commit them, so that every branch has them.';
  workbench.set({ dialog: <ProjectDialog title="Project file" about={about} draft={draft} /> });
}

async function saveLayout(workbench: Workbench): Promise<void> {
  const workspace = currentWorkspace(workbench.state.app);
  if (!workspace) return;
  const draft = await workbench.client.call('projects.draft', {
    folder: workspace.folder,
    layout_of: workspace.id,
  });
  const about = 'Opening this folder then makes these tabs and panes, with what they are running now.';
  workbench.set({ dialog: <ProjectDialog title="Save layout" about={about} draft={draft} /> });
}

function Offer(): ReactNode {
  const workbench = useWorkbench();
  const id = useUi(({ app }) => app.projectOffers.find((workspace) => workspace === app.activeWorkspace));
  return (
    id && (
      <div className="notice">
        <FileCog />
        <p>
          This project has no {PROJECT_FILE}, so agents in new worktrees would start with nothing installed.
        </p>
        <button className="button small" onClick={() => workbench.run('project.edit')}>
          See Tandem's Draft…
        </button>
        <IconButton
          icon={X}
          label="Not now"
          keepsKeyboard
          onClick={() => workbench.act('projects.decline', { workspace_id: id })}
        />
      </div>
    )
  );
}

export const project = {
  commands: { 'project.open': openFolder, 'project.edit': editProject, 'project.saveLayout': saveLayout },
  outlets: { banner: Offer },
} satisfies Feature;
