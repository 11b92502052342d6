// The services that the API can be handed. Each handler names those that it needs, with `Uses`.
import type { RunningProcess } from '@shared/api/lifecycle';
import type { Signal } from '@shared/signal';
import type { AppState } from '@shared/state';
import type { System } from '@system/system';
import type { Access } from '../access/access';
import type { AttachmentAccess } from '../access/attachments';
import type { Consent } from '../access/consent';
import type { Credentials } from '../access/credentials';
import type { Devices } from '../access/devices/devices';
import type { Route } from '../access/devices/origins';
import type { Pairing } from '../access/devices/pairing';
import type { Managers } from '../access/managers';
import type { Quotas } from '../access/quotas';
import type { Rights } from '../access/rights';
import type { Teamwork } from '../access/teamwork';
import type { Watchers } from '../access/watchers';
import type { Webhook } from '../access/webhook/webhook';
import type { Attachments } from '../agents/attachments/attachments';
import type { Children } from '../agents/children/children';
import type { Conversations } from '../agents/conversation/conversations';
import type { KeptTranscripts } from '../agents/past/kept';
import type { PastConversations } from '../agents/past/past';
import type { Subagents } from '../agents/subagents/subagents';
import type { Resumptions } from '../agents/text-interfaces/resumptions';
import type { Voice } from '../agents/voice/voice';
import type { Connections } from '../machines/connections/connections';
import type { Durables } from '../machines/durable/durables';
import type { Machines } from '../machines/tandems/machines';
import type { Git } from '../repository/git/git';
import type { WorktreeRecords } from '../repository/worktrees/records';
import type { Store } from '../storage/database/store';
import type { Notices } from '../storage/notices';
import type { SettingsFile } from '../storage/settings/settings-file';
import type { ShellSetup } from '../terminal/setup/shell-setup';
import type { Shells } from '../terminal/shells/shells';
import type { WorkServices } from '../work/build';
import type { Approvals } from '../workspace/approvals/approvals';
import type { History } from '../workspace/history/history';
import type { PersonsCommands } from '../workspace/history/persons-commands';
import type { Inbox } from '../workspace/inbox/inbox';
import type { Unwatched } from '../workspace/inbox/unwatched';
import type { Jobs } from '../workspace/jobs/jobs';
import type { Claims } from '../workspace/panes/claim';
import type { DrawerOffers } from '../workspace/panes/drawer-offers';
import type { IdleQuit } from '../workspace/panes/idle-quit';
import type { Leader } from '../workspace/panes/leader';
import type { PaneLifecycle } from '../workspace/panes/lifecycle';
import type { Pane } from '../workspace/panes/pane';
import type { Panes } from '../workspace/panes/panes';
import type { Ports } from '../workspace/panes/ports';
import type { Restoring } from '../workspace/panes/restoring';
import type { Statuses } from '../workspace/panes/statuses';
import type { Terminals } from '../workspace/panes/terminals';
import type { Tracker } from '../workspace/panes/tracker';
import type { Workspaces } from '../workspace/panes/workspaces';
import type { PrivateShells } from '../workspace/private-shells/private-shells';
import type { Search } from '../workspace/search/search';
import type { Extensions } from './extensions/extensions';
import type { StatusLines } from './extensions/status-lines';
import type { Tools } from './extensions/tools';
import type { ToolInstances } from './tool-instances/tool-instances';

export interface Services extends WorkServices {
  system: System;
  dataFolder: string;
  /** Something in `state()` is different. */
  changed: Signal;
  store: Store;
  notices: Notices;
  settings: SettingsFile;
  git: Git;
  worktreeRecords: WorktreeRecords;
  shellSetup: ShellSetup;
  shells: Shells;
  connections: Connections;
  durables: Durables;
  machines: Machines;
  workspaces: Workspaces;
  leader: Leader;
  panes: Panes;
  lifecycle: PaneLifecycle;
  terminals: Terminals;
  restoring: Restoring;
  tracker: Tracker;
  ports: Ports;
  statuses: Statuses;
  inbox: Inbox;
  unwatched: Unwatched;
  drawerOffers: DrawerOffers;
  idleQuit: IdleQuit;
  resumptions: Resumptions;
  claims: Claims;
  approvals: Approvals;
  history: History;
  search: Search;
  personsCommands: PersonsCommands;
  jobs: Jobs;
  privateShells: PrivateShells;
  conversations: Conversations;
  kept: KeptTranscripts;
  past: PastConversations;
  attachments: Attachments;
  subagents: Subagents;
  children: Children;
  voice: Voice;
  credentials: Credentials;
  rights: Rights;
  access: Access;
  attachmentAccess: AttachmentAccess;
  consent: Consent;
  teamwork: Teamwork;
  managers: Managers;
  devices: Devices;
  pairing: Pairing;
  quotas: Quotas;
  watchers: Watchers;
  webhook: Webhook;
  toolInstances: ToolInstances;
  extensions: Extensions;
  statusLines: StatusLines;
  tools: Tools;
  /** The local listener's address. */
  url: string;
  remoteListener: {
    /** Starts it for a pairing, and gives the addresses that a link could have. */
    open(): Promise<{ routes: [Route, ...Route[]]; fingerprint: string }>;
    fingerprint(): Promise<string>;
  };
  state(): AppState;
  /** What closing these panes would end or, with none named, what quitting would. */
  runningIn(panes?: readonly Pane[]): Promise<RunningProcess[]>;
}

/** What handlers need of the running instance. */
export interface Controls {
  version: string;
  /** Stops the instance, leaving `keep` running, and ends the process. */
  quit(keep: readonly number[]): void;
  /** Absent under `tandem serve`. */
  showWindow: (() => void) | undefined;
}

export type Uses<Names extends keyof (Services & Controls)> = Pick<Services & Controls, Names>;
