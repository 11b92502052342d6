// Everything that a workspace page draws, other than terminal output. It is sent once, and then as patches.
import type { Approval } from './api/approvals';
import type { ConsentSummary } from './api/connections';
import type { DeviceSummary } from './api/devices';
import type { ExtensionSummary } from './api/extensions';
import type { InboxEvent } from './api/inbox';
import type { JobSummary } from './api/jobs';
import type { MachineSummary } from './api/machines';
import type { PaneStatus, PaneView } from './api/panes';
import type { SubagentSummary } from './api/subagents';
import type { ToolInstance } from './api/tool-instances';
import type { Delivery } from './api/webhook';
import type { ChangeCounts, Discarded, Worktree, WorktreeSummary } from './api/worktrees';
import type { DeviceId, MachineId, PaneId, ShellId, TabId, WorkspaceId } from './ids';
import type { Layout } from './layout';
import type { SettingsState } from './settings/schema';

export type Guard = 'publish' | 'github';

export interface ShellState {
  id: ShellId;
  /** Differs for each process that has had this id, which tells a view to attach again. */
  generation: number;
  program: string;
  /** Sentences that say why it is not the person's usual shell, or what it lacks. */
  standIn: string | null;
  connection: string;
  /** Null while it runs. */
  exitCode: number | null;
  /** Its connection is being made. */
  connecting: boolean;
  /** Why its connection is down. A durable shell is still running then. */
  disconnected: string | null;
  leased: boolean;
  takenOver: boolean;
  agentJoined: boolean;
  /** The guards that the shell was started with. */
  guards: Guard[];
}

/** What the person must know about an agent's use of a shared shell. */
export interface SharingState {
  /** A password prompt that is waiting. `prompt` tells it from a later one with the same words. */
  secret: { prompt: number; text: string; program: string; command: string | null; sudo: boolean } | null;
  /** The last password prompt has had its answer, and may yet come back. */
  checkingSecret: boolean;
  /** `sudo -k` will run when the current command finishes. */
  endingSudo: boolean;
  /** The program whose prompt has replaced the one with Tandem's marks. */
  unintegrated: string | null;
  agentKeptWaiting: 'draft' | 'take_over' | null;
}

export interface PaneState {
  id: PaneId;
  /** A change tells a page that the pane has been closed meanwhile, and so must be followed afresh. */
  reopenings: number;
  view: PaneView;
  title: string;
  /** Its title was given to it, and does not follow its program. */
  named: boolean;
  /** The command line in its foreground, or the command that it was opened for. */
  running: string | null;
  /** It has printed since it was last on a screen. */
  newOutput: boolean;
  /** Its directory, on the machine that its connection leads to. */
  cwd: string;
  connection: string;
  durable: boolean;
  branch: string | null;
  /** The folder of its agent or command, if that has gone. */
  missingFolder: string | null;
  /** It was restored or reopened, and gets its shell once a page follows it or a call names it. */
  unstarted: boolean;
  /** What it was running before a restart, offered to run again. */
  offer: string | null;
  drawerOffer: string | null;
  /** Its agent will be resumed when the person shows the pane or sends to it. */
  dormant: boolean;
  provider: string | null;
  /** The agent that was started by typing its name. After a restart, `resumable` says that `offer` resumes it. */
  typedAgent: { id: string; resumable: boolean } | null;
  /** The worktree that was made or opened for it. */
  worktree: Worktree | null;
  /** Its agent or command has not started, and waits for a set-up or an approval. */
  waiting: boolean;
  /** The TCP ports on which its processes listen. */
  listening: readonly number[];
  status: PaneStatus;
  statusSinceMs: number;
  statusMessage: string | null;
  /** How its agent's last turn ended, until the person has reviewed or dismissed that. */
  finished: 'done' | 'failed' | null;
  /** What its agent said last. */
  words: string | null;
  unread: boolean;
  /** Its agent was in mid-turn when Tandem or the pane was closed. */
  interrupted: boolean;
  /** What has changed in its agent's checkout. */
  changes: ChangeCounts | null;
  approvals: readonly Approval[];
  /** Oldest first. */
  jobs: readonly JobSummary[];
  /** Oldest first. */
  subagents: readonly SubagentSummary[];
  /** The lines that extensions show above its jobs. */
  statuses: string[];
  /** The pane whose agent opened it, which may have closed since. */
  openedBy: PaneId | null;
  teammateIn: WorkspaceId | null;
  /** Whether programs in it may manage the other panes. That is suspended while an agent runs there. */
  manager: 'active' | 'suspended' | null;
  /** The panes whose agents have read it, or are reading it now. */
  readers: { pane: PaneId; now: boolean }[];
  private: boolean;
  drawerOpen: boolean;
  /** The share of the pane's height that its open drawer takes. */
  drawerRatio: number;
  shell: ShellState | null;
  sharedShell: ShellState | null;
  sharing: SharingState | null;
}

export interface Tab {
  id: TabId;
  /** Null while it shows the focused pane's title. */
  title: string | null;
  layout: Layout;
  focused: PaneId;
  /** The focused pane fills the tab. */
  zoomed: boolean;
}

export interface Workspace {
  id: WorkspaceId;
  name: string;
  folder: string;
  tabs: Tab[];
  activeTab: TabId | null;
  /** Its agents are teammates without asking. */
  teamwork: boolean;
}

export interface Notice {
  id: string;
  level: 'info' | 'warning';
  text: string;
}

export interface MachineState extends MachineSummary {
  /** What connecting to it waits for. */
  approvals: readonly Approval[];
}

export interface AppState {
  os: 'linux' | 'macos' | 'windows';
  home: string;
  workspaces: Workspace[];
  activeWorkspace: WorkspaceId;
  machines: MachineState[];
  /** The other machine that is shown in place of this one. */
  activeMachine: MachineId | null;
  /** The page whose viewpoint this state has. See `viewpoint.ts`. */
  leader: string | null;
  panes: Record<PaneId, PaneState>;
  worktrees: WorktreeSummary[];
  discarded: Discarded[];
  /** The workspaces whose folders have no project file, and are being offered one. */
  projectOffers: WorkspaceId[];
  devices: DeviceSummary[];
  /** The devices that have each pane's terminal, drawer or conversation open. */
  watchers: Record<PaneId, DeviceId[]>;
  consents: ConsentSummary[];
  toolInstances: ToolInstance[];
  extensions: ExtensionSummary[];
  notices: Notice[];
  /** Newest first. */
  inbox: InboxEvent[];
  /** Tandem quits as soon as no agent is in mid-turn. */
  quitting: boolean;
  /** How the webhook's last push went. */
  webhook: Delivery | null;
  welcomed: boolean;
  settings: SettingsState;
}
