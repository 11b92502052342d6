// Each pane's arrangement of panels. It is in the pane's own row, and so goes when the pane does.
import type { PanelSlot } from '@shared/api/panels';
import type { PaneId } from '@shared/ids';
import { TableStore } from './table-store';

export class PanelStore extends TableStore {
  all(): { id: PaneId; panels: PanelSlot[] }[] {
    return this.database
      .all<{ id: PaneId; panels: string }>('SELECT id, panels FROM blocks WHERE panels IS NOT NULL')
      .map(({ id, panels }) => ({ id, panels: JSON.parse(panels) as PanelSlot[] }));
  }

  of(pane: PaneId): PanelSlot[] | undefined {
    const [row] = this.database.all<{ panels: string | null }>(
      'SELECT panels FROM blocks WHERE id = ?',
      pane,
    );
    return row?.panels ? (JSON.parse(row.panels) as PanelSlot[]) : undefined;
  }

  save(pane: PaneId, panels: readonly PanelSlot[]): void {
    const sql = 'UPDATE blocks SET panels = ? WHERE id = ?';
    this.database.write(`panels ${pane}`, sql, JSON.stringify(panels), pane);
  }
}
