import './worktrees.css';
import type { ReactNode } from 'react';
import { currentWorkspace } from '../../workbench/current';
import type { PaneProps } from '../../workbench/outlets';
import { useWorktree } from '../../workbench/use-worktree';
import type { Feature, Workbench } from '../../workbench/workbench';
import { PanePorts, SidebarPorts } from './Ports';
import { Services } from './Services';
import { SetUp } from './SetUp';
import { type NewAgent, SidebarWorktrees, WorktreeList } from './WorktreeList';

function Activity({ pane }: PaneProps): ReactNode {
  const worktree = useWorktree(pane);
  return (
    worktree && (
      <>
        <SetUp key={worktree.id} pane={pane} worktree={worktree} />
        <Services worktree={worktree} />
      </>
    )
  );
}

/** `newAgent` opens the launcher on a worktree. */
export function worktrees(
  newAgent: NewAgent,
): Feature & { commands: Record<'worktrees.open', (workbench: Workbench) => void> } {
  return {
    commands: {
      'worktrees.open'(workbench) {
        const workspace = currentWorkspace(workbench.state.app);
        if (workspace) workbench.set({ dialog: <WorktreeList workspace={workspace} newAgent={newAgent} /> });
      },
    },
    outlets: {
      paneActivity: Activity,
      paneBadges: PanePorts,
      sidebarFacts: SidebarPorts,
      sidebarWorkspace: ({ workspace }) => <SidebarWorktrees workspace={workspace} newAgent={newAgent} />,
    },
  };
}
