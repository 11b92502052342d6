// Opens the database, with a store for each kind of record.
import { AttachmentStore } from './attachment-store';
import { BlockStore } from './block-store';
import { ConsentStore } from './consent-store';
import { ConversationStore } from './conversation-store';
import { Database } from './database';
import { DeviceStore } from './device-store';
import { DurableStore } from './durable-store';
import { ExtensionStore } from './extension-store';
import { HistoryStore } from './history-store';
import { InboxStore } from './inbox-store';
import { InstanceStore } from './instance-store';
import { KeptStore } from './kept-store';
import { LaunchStore } from './launch-store';
import { LogStore } from './log-store';
import { MachineStore } from './machine-store';
import { MarkerStore } from './marker-store';
import { openDatabase } from './open';
import { PanelStore } from './panel-store';
import { ReviewStore } from './review-store';
import { SubagentStore } from './subagent-store';
import { ToolInstanceStore } from './tool-instance-store';
import { WorkspaceStore } from './workspace-store';
import { WorktreeStore } from './worktree-store';

export interface Store {
  database: Database;
  /** What the user must be told about opening it. */
  warning: string | undefined;
  /** The file could not be opened, so this store is empty, lives in memory, and is no reason to remove anything. */
  temporary: boolean;
  instance: InstanceStore;
  workspaces: WorkspaceStore;
  worktrees: WorktreeStore;
  reviews: ReviewStore;
  blocks: BlockStore;
  panels: PanelStore;
  extensions: ExtensionStore;
  logs: LogStore;
  history: HistoryStore;
  inbox: InboxStore;
  conversations: ConversationStore;
  kept: KeptStore;
  launches: LaunchStore;
  subagents: SubagentStore;
  attachments: AttachmentStore;
  markers: MarkerStore;
  durables: DurableStore;
  devices: DeviceStore;
  machines: MachineStore;
  consents: ConsentStore;
  toolInstances: ToolInstanceStore;
}

export function openStore(path: string): Store {
  const { sqlite, warning } = openDatabase(path);
  const database = new Database(sqlite);
  const attachments = new AttachmentStore(database);
  // A salvaged file may have lost the record of which panes hold which attachments.
  if (warning) attachments.restoreUses();
  return {
    database,
    warning,
    temporary: sqlite.memory,
    instance: new InstanceStore(database),
    workspaces: new WorkspaceStore(database),
    worktrees: new WorktreeStore(database),
    reviews: new ReviewStore(database),
    blocks: new BlockStore(database),
    panels: new PanelStore(database),
    extensions: new ExtensionStore(database),
    logs: new LogStore(database),
    history: new HistoryStore(database),
    inbox: new InboxStore(database),
    conversations: new ConversationStore(database),
    kept: new KeptStore(database),
    launches: new LaunchStore(database),
    subagents: new SubagentStore(database),
    attachments,
    markers: new MarkerStore(database),
    durables: new DurableStore(database),
    devices: new DeviceStore(database),
    machines: new MachineStore(database),
    consents: new ConsentStore(database),
    toolInstances: new ToolInstanceStore(database),
  };
}
