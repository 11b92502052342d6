import type { PaneId, TabId, WorkspaceId } from '@shared/ids';
import type { Layout } from '@shared/layout';
import type { Workspace } from '@shared/state';
import { TableStore } from './table-store';

interface TabRow {
  id: TabId;
  title: string | null;
  layout: string;
  focused: PaneId;
  zoomed: number;
}

export class WorkspaceStore extends TableStore {
  all(): Workspace[] {
    const workspaces = this.database.all<Omit<Workspace, 'tabs' | 'teamwork'> & { teamwork: number }>(
      'SELECT id, name, folder, active_tab_id AS activeTab, teamwork FROM workspaces ORDER BY rowid',
    );
    return workspaces.map((workspace) => ({
      ...workspace,
      teamwork: workspace.teamwork === 1,
      tabs: this.database
        .all<TabRow>(
          'SELECT id, title, layout, focused_block_id AS focused, zoomed FROM tabs WHERE workspace_id = ? ORDER BY position',
          workspace.id,
        )
        .map((row) => ({ ...row, layout: JSON.parse(row.layout) as Layout, zoomed: row.zoomed === 1 })),
    }));
  }

  save(workspace: Workspace): void {
    this.database.save(`workspace ${workspace.id}`, () => {
      const { tabs, ...row } = workspace;
      this.database.run(
        `INSERT INTO workspaces VALUES (@id, @name, @folder, @activeTab, @teamwork)
         ON CONFLICT (id) DO UPDATE SET name = @name, folder = @folder, active_tab_id = @activeTab,
           teamwork = @teamwork`,
        { ...row, teamwork: Number(row.teamwork) },
      );
      this.database.run('DELETE FROM tabs WHERE workspace_id = ?', row.id);
      for (const [position, tab] of tabs.entries()) {
        this.database.run(
          'REPLACE INTO tabs VALUES (@id, @workspace, @position, @title, @layout, @focused, @zoomed)',
          {
            ...tab,
            workspace: row.id,
            position,
            layout: JSON.stringify(tab.layout),
            zoomed: Number(tab.zoomed),
          },
        );
      }
    });
  }

  /** Workspaces are read in the order of their rows, so each in turn is moved to the end. */
  order(ids: readonly WorkspaceId[]): void {
    this.database.save(`workspace order ${ids.join()}`, () => {
      for (const id of ids)
        this.database.run(
          'UPDATE workspaces SET rowid = (SELECT max(rowid) + 1 FROM workspaces) WHERE id = ?',
          id,
        );
    });
  }

  delete(id: WorkspaceId): void {
    this.database.save(`workspace ${id}`, () => this.database.run('DELETE FROM workspaces WHERE id = ?', id));
  }
}
