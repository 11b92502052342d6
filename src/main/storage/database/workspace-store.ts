import type { WorkspaceId } from '@shared/ids';
import type { Tab, Workspace } from '@shared/state';
import { fromRow, type Row, toRow, upsert } from './rows';
import { TableStore } from './table-store';

export class WorkspaceStore extends TableStore {
  all(): Workspace[] {
    const workspaces =
      'SELECT id, name, folder, active_tab_id AS activeTab, teamwork FROM workspaces ORDER BY rowid';
    const tabs =
      'SELECT id, title, layout, focused_block_id AS focused, zoomed FROM tabs WHERE workspace_id = ? ORDER BY position';
    return this.database.all<Row<Workspace>>(workspaces).map((row) => ({
      ...fromRow(row, ['teamwork']),
      tabs: this.database.all<Row<Tab>>(tabs, row.id).map((tab) => fromRow(tab, ['zoomed'], ['layout'])),
    }));
  }

  save(workspace: Workspace): void {
    this.database.save(`workspace ${workspace.id}`, () => {
      const { id, name, folder, activeTab, teamwork, tabs } = workspace;
      this.database.run(...upsert('workspaces', { id, name, folder, activeTabId: activeTab, teamwork }));
      this.database.run('DELETE FROM tabs WHERE workspace_id = ?', id);
      const add = 'REPLACE INTO tabs VALUES (@id, @workspace, @position, @title, @layout, @focused, @zoomed)';
      for (const [position, tab] of tabs.entries())
        this.database.run(add, toRow({ ...tab, workspace: id, position }));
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
    this.database.write(`workspace ${id}`, 'DELETE FROM workspaces WHERE id = ?', id);
  }
}
