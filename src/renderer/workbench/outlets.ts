// Where features draw: in an outlet, in a panel, or in the whole body of a pane.
import type { ComponentType } from 'react';
import type { Approval } from '@shared/api/approvals';
import type { WorktreeSummary } from '@shared/api/worktrees';
import type { PaneState, Workspace } from '@shared/state';
import type { SectionId } from './settings-sections';

export interface PaneProps {
  pane: PaneState;
}

/** Each outlet, with the props of what is drawn in it. */
export interface Outlets {
  /** In a pane's header, before its status. */
  paneBadges: PaneProps;
  /** In a pane's header, before its menu. */
  paneButtons: PaneProps;
  /** Under a pane's terminal or transcript: what is going on there. */
  paneActivity: PaneProps;
  /** Under that: what waits for the person's answer. */
  paneQuestions: PaneProps;
  /** The foot of a pane, below its panels. `focused` means that it should have the keyboard. */
  drawer: PaneViewProps;
  /** Under the terminal in an open drawer. */
  drawerQuestions: PaneProps;
  /** A form that answers one approval, away from its pane. */
  approval: { approval: Approval };
  /** In the title bar, while the sidebar is hidden. */
  titleBar: object;
  /** Over the panes, in the middle. */
  overPanes: object;
  sidebarHeader: object;
  /** Over a machine's workspaces in the sidebar, when there are several machines. */
  sidebarMachine: object;
  /** The small facts of a pane's row in the sidebar. The first row of a worktree has that too, and tells its facts. */
  sidebarFacts: PaneProps & { worktree: WorktreeSummary | undefined };
  /** Under a workspace's panes in the sidebar. */
  sidebarWorkspace: { workspace: Workspace };
  sidebarFooter: object;
  /** Beside the panes, on the right. */
  aside: object;
  /** Once in each section of the settings page. `first` is the section that the page opened on. */
  settings: { section: SectionId; shown: SectionId; first: SectionId };
}

export interface PaneViewProps extends PaneProps {
  /** Whether the pane is on screen. */
  showing: boolean;
  /** It should have the keyboard whenever no dialog does. */
  focused: boolean;
}

/** The body of a pane that is no terminal. It marks the element that takes the keyboard with `data-keyboard`. */
export interface PaneView {
  matches(pane: PaneState): boolean;
  View: ComponentType<PaneViewProps>;
}

export interface PanelProps extends PaneProps {
  /** False while its pane or the window is hidden, when it should do no work. */
  showing: boolean;
}

export interface Panel {
  id: string;
  title: string;
  /** The name of the extension that added it. */
  extension?: string;
  icon: ComponentType;
  /** Whether it has anything to show for a pane. If not, it is not offered there. */
  available(pane: PaneState): boolean;
  /** Whether it carries a dot. */
  active(pane: PaneState): boolean;
  /** Mounted only while the panel is open. It may be lazy. */
  View: ComponentType<PanelProps>;
}
