// Blocks: panes, and the shared shell under each.
import type { PaneStatus, PaneView } from '@shared/api/panes';
import type { Worktree } from '@shared/api/worktrees';
import type { PaneId, ShellId, WorkspaceId } from '@shared/ids';
import type { LaunchOptions } from '@shared/launch';
import { fromRow, type Row, upsert } from './rows';
import { TableStore } from './table-store';

export interface Status {
  readonly status: PaneStatus;
  readonly message: string | null;
  readonly sinceMs: number;
}

export interface StatusRecord extends Status {
  /** The result that this idle status replaced when the person looked. Agents may still be waiting for that result. */
  readonly seen?: 'done' | 'failed' | undefined;
  /** How its agent's last turn ended, until the person has reviewed or dismissed that. */
  readonly finished?: 'done' | 'failed' | undefined;
  /** What its agent said last. */
  readonly words?: string | undefined;
  /** The person has marked it, to come back to. */
  readonly unread?: true | undefined;
  /** Its agent was in mid-turn when Tandem or the pane was closed. */
  readonly interrupted?: true | undefined;
  /** Its question came while it was working, so the turn goes on once that is answered. */
  readonly midTurn?: true | undefined;
  /** Its program asks for a permission, which only the person may give. */
  readonly permission?: true | undefined;
  /** The question that overrides it now. */
  readonly asking?: Status | undefined;
}

export interface TypedAgent {
  /** A provider's id, or the program that the person's own rules name. */
  id: string;
  conversationId?: string;
  /** The command line that takes that conversation up again. */
  resume?: string;
}

export interface PaneRecord {
  id: PaneId;
  /** How often it has been closed and reopened. Each time gives it another token. */
  reopenings: number;
  view: PaneView;
  /** Always a path on this machine, so that nothing local can mistake a remote path for one. */
  cwd: string;
  /** Where its own shell runs, and its shared shell unless that is asked for elsewhere. */
  connection: string;
  /** Its directory on a connection other than `local`, if that is known. */
  remoteCwd: string | null;
  /** Its own shell lives in tmux, and outlasts Tandem. */
  durable: boolean;
  /** Null while the title follows the program. */
  title: string | null;
  /** The title was made from an agent's task, or given by an agent, and not chosen by the person. */
  titleGenerated: boolean;
  /** The argv that runs in place of the user's shell. */
  command: string[] | null;
  /** The command line in the foreground now. */
  running: string | null;
  /** The command line that was running before a restart, until the person runs or declines it. */
  offer: string | null;
  private: boolean;
  drawerOpen: boolean;
  drawerRatio: number;
  /** Of its shared shell, and of its own. */
  takenOver: boolean;
  terminalTakenOver: boolean;
  /** The agent CLI that the pane was opened for. */
  provider: string | null;
  /** That CLI's folder, once a shell has stood in for it: `cwd` follows the shell wherever that goes. */
  agentCwd: string | null;
  /** What that CLI calls its conversation, for resuming it. */
  conversationId: string | null;
  launch: LaunchOptions;
  /** The agent that the person started by typing its name. It stays while the pane offers to resume it. */
  typedAgent: TypedAgent | null;
  /** The last of the person's commands in its shared shell that its agent has been told of, or is not to be. */
  toldTo: number;
  /** The pane whose agent opened this one. It may have closed since. */
  openedBy: PaneId | null;
  /** The workspace whose other panes the person has allowed this pane's agent to work with. */
  teammateIn: WorkspaceId | null;
  /** The person lets programs in it manage the other panes. */
  manager: boolean;
  worktree: Worktree | null;
  /** Its agent or command has not started, and waits for a set-up or an approval. */
  waiting: boolean;
  /** What its text interface is to be given when it starts. */
  firstMessage: string | null;
  /** Its command comes from a project file, and runs under the guards. */
  ofProject: boolean;
  /** Null until it has had one. */
  status: StatusRecord | null;
  /** As `running` and `offer`, for its drawer. */
  drawerRunning: string | null;
  drawerOffer: string | null;
}

export interface SharedShellRecord {
  id: ShellId;
  pane: PaneId;
  cwd: string;
  /** Where it ran. */
  connection: string;
}

const FLAGS = [
  'titleGenerated',
  'private',
  'durable',
  'drawerOpen',
  'takenOver',
  'terminalTakenOver',
  'waiting',
  'ofProject',
  'manager',
] as const;

export class BlockStore extends TableStore {
  panes(): PaneRecord[] {
    const rows = this.database.all<Row<PaneRecord>>(
      `SELECT id, kind AS view, cwd, connection, remote_cwd AS remoteCwd, durable, reopenings,
              title, title_generated AS titleGenerated, command, running, offer, private, drawer_open AS drawerOpen,
              drawer_ratio AS drawerRatio, taken_over AS takenOver,
              terminal_taken_over AS terminalTakenOver, provider, agent_cwd AS agentCwd,
              conversation_id AS conversationId, opened_by AS openedBy, teammate_in AS teammateIn,
              waiting, first_message AS firstMessage, of_project AS ofProject,
              launch, typed_agent AS typedAgent, told_to AS toldTo, manager,
              status, drawer_running AS drawerRunning, drawer_offer AS drawerOffer,
              iif(worktree_branch IS NULL, NULL, json_object(
                'path', worktree_path, 'repository', worktree_repository, 'branch', worktree_branch)) AS worktree
       FROM blocks WHERE parent_id IS NULL ORDER BY rowid`,
    );
    return rows.map((row) => fromRow(row, FLAGS, ['command', 'worktree', 'status', 'launch', 'typedAgent']));
  }

  sharedShellOf(pane: PaneId): SharedShellRecord | undefined {
    const sql = `SELECT id, parent_id AS pane, cwd, connection FROM blocks WHERE kind = 'shared_shell' AND parent_id = ?`;
    return this.database.all<SharedShellRecord>(sql, pane)[0];
  }

  savePane({ view, worktree, ...pane }: PaneRecord): void {
    const row = {
      ...pane,
      kind: view,
      worktreePath: worktree?.path ?? null,
      worktreeRepository: worktree?.repository ?? null,
      worktreeBranch: worktree?.branch ?? null,
    };
    this.database.write(`pane ${pane.id}`, ...upsert('blocks', row));
  }

  /** Its shared shell and both logs go with it. */
  deletePane(id: PaneId): void {
    this.clearSharedShell(id);
    this.database.write(`pane ${id}`, 'DELETE FROM blocks WHERE id = ?', id);
  }

  /** Puts a shell in its pane's one slot, in the same transaction that removes any earlier shell from it. */
  saveSharedShell({ id, pane, cwd, connection }: SharedShellRecord): void {
    this.database.save(`slot ${pane}`, () => {
      this.database.run('DELETE FROM blocks WHERE parent_id = ? AND id <> ?', pane, id);
      this.database.run(...upsert('blocks', { id, kind: 'shared_shell', parentId: pane, cwd, connection }));
    });
  }

  clearSharedShell(pane: PaneId): void {
    this.database.write(`slot ${pane}`, 'DELETE FROM blocks WHERE parent_id = ?', pane);
  }
}
