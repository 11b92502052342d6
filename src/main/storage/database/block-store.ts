// Blocks: panes, and the shared shell under each.
import type { PaneView } from '@shared/api/panes';
import type { Worktree } from '@shared/api/worktrees';
import type { PaneId, ShellId, WorkspaceId } from '@shared/ids';
import { fromRow, type Row, toRow } from './rows';
import { TableStore } from './table-store';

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
  /** The pane whose agent opened this one. It may have closed since. */
  openedBy: PaneId | null;
  /** The workspace whose other panes the person has allowed this pane's agent to work with. */
  teammateIn: WorkspaceId | null;
  worktree: Worktree | null;
}

export interface SharedShellRecord {
  id: ShellId;
  pane: PaneId;
  cwd: string;
}

type StoredPane = Omit<PaneRecord, 'command' | 'worktree'> & {
  command: string | null;
} & { [Part in keyof Worktree]: string | null };

export class BlockStore extends TableStore {
  panes(): PaneRecord[] {
    const rows = this.database.all<Row<StoredPane>>(
      `SELECT id, kind AS view, cwd, connection, remote_cwd AS remoteCwd, durable, reopenings,
              title, title_generated AS titleGenerated, command, running, offer, private, drawer_open AS drawerOpen,
              drawer_ratio AS drawerRatio, taken_over AS takenOver,
              terminal_taken_over AS terminalTakenOver, provider, agent_cwd AS agentCwd,
              conversation_id AS conversationId, opened_by AS openedBy, teammate_in AS teammateIn,
              worktree_path AS path, worktree_repository AS repository, worktree_branch AS branch
       FROM blocks WHERE parent_id IS NULL ORDER BY rowid`,
    );
    return rows.map((row) => {
      const { command, path, repository, branch, ...rest } = fromRow<StoredPane>(row, [
        'titleGenerated',
        'private',
        'durable',
        'drawerOpen',
        'takenOver',
        'terminalTakenOver',
      ]);
      return {
        ...rest,
        command: command === null ? null : (JSON.parse(command) as string[]),
        worktree: path && repository && branch ? { path, repository, branch } : null,
      };
    });
  }

  sharedShellOf(pane: PaneId): SharedShellRecord | undefined {
    const sql = `SELECT id, parent_id AS pane, cwd FROM blocks WHERE kind = 'shared_shell' AND parent_id = ?`;
    return this.database.all<SharedShellRecord>(sql, pane)[0];
  }

  savePane({ command, worktree, ...pane }: PaneRecord): void {
    const row = toRow<StoredPane>({
      ...pane,
      ...(worktree ?? { path: null, repository: null, branch: null }),
      command: command && JSON.stringify(command),
    });
    this.database.save(`pane ${pane.id}`, () =>
      this.database.run(
        `INSERT INTO blocks
           (id, kind, cwd, title, command, running, offer, private, drawer_open, drawer_ratio, taken_over,
            terminal_taken_over, connection, remote_cwd, durable, reopenings, agent_cwd, title_generated,
            provider, conversation_id, opened_by, teammate_in, worktree_path, worktree_repository, worktree_branch)
         VALUES
           (@id, @view, @cwd, @title, @command, @running, @offer, @private, @drawerOpen, @drawerRatio, @takenOver,
            @terminalTakenOver, @connection, @remoteCwd, @durable, @reopenings, @agentCwd, @titleGenerated,
            @provider, @conversationId, @openedBy, @teammateIn, @path, @repository, @branch)
         ON CONFLICT (id) DO UPDATE SET cwd = @cwd, title = @title, command = @command, running = @running,
           offer = @offer, private = @private, drawer_open = @drawerOpen, drawer_ratio = @drawerRatio,
           taken_over = @takenOver, terminal_taken_over = @terminalTakenOver,
           connection = @connection, remote_cwd = @remoteCwd, durable = @durable,
           reopenings = @reopenings, agent_cwd = @agentCwd, title_generated = @titleGenerated,
           provider = @provider, conversation_id = @conversationId, opened_by = @openedBy,
           teammate_in = @teammateIn, worktree_path = @path, worktree_repository = @repository,
           worktree_branch = @branch`,
        row,
      ),
    );
  }

  /** Its shared shell and both logs go with it. */
  deletePane(id: PaneId): void {
    this.clearSharedShell(id);
    this.database.save(`pane ${id}`, () => this.database.run('DELETE FROM blocks WHERE id = ?', id));
  }

  /** Puts a shell in its pane's one slot, in the same transaction that removes any earlier shell from it. */
  saveSharedShell(shell: SharedShellRecord): void {
    this.database.save(`slot ${shell.pane}`, () => {
      this.database.run(
        `DELETE FROM blocks WHERE kind = 'shared_shell' AND parent_id = @pane AND id <> @id`,
        shell,
      );
      this.database.run(
        `INSERT INTO blocks (id, kind, parent_id, cwd) VALUES (@id, 'shared_shell', @pane, @cwd)
         ON CONFLICT (id) DO UPDATE SET cwd = @cwd`,
        shell,
      );
    });
  }

  clearSharedShell(pane: PaneId): void {
    this.database.save(`slot ${pane}`, () =>
      this.database.run(`DELETE FROM blocks WHERE kind = 'shared_shell' AND parent_id = ?`, pane),
    );
  }
}
