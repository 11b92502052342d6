// Opening a folder, and writing its project file.
import './project.css';
import type { ReactNode } from 'react';
import { PROJECT_FILE } from '@shared/project';
import type { PaneState } from '@shared/state';
import { CommandButton } from '../../workbench/commands/CommandButton';
import { currentWorkspace, localFolder } from '../../workbench/current';
import type { Outlets } from '../../workbench/outlets';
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

function Offer({ workspace: { id } }: Outlets['sidebarWorkspace']): ReactNode {
  const workbench = useWorkbench();
  const offered = useUi(({ app }) => app.activeWorkspace === id && app.projectOffers.includes(id));
  return (
    offered && (
      <section className="project-offer" aria-label="Project file">
        <p>With no {PROJECT_FILE}, new worktrees start with nothing installed.</p>
        <CommandButton command="project.edit" className="button small">
          See a draft…
        </CommandButton>
        <button
          className="button small quiet"
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => workbench.act('projects.decline', { workspace_id: id })}
        >
          Not now
        </button>
      </section>
    )
  );
}

export const project = {
  commands: { 'project.open': openFolder, 'project.edit': editProject, 'project.saveLayout': saveLayout },
  outlets: { sidebarWorkspace: Offer },
} satisfies Feature;
