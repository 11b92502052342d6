import type { ToolInstance } from '@shared/api/tool-instances';
import { upsert } from './rows';
import { TableStore } from './table-store';

export class ToolInstanceStore extends TableStore {
  all(): ToolInstance[] {
    return this.database.all('SELECT id, name, connection, device_id FROM tool_instances ORDER BY rowid');
  }

  save(instance: ToolInstance): void {
    this.database.write(`tool instance ${instance.id}`, ...upsert('tool_instances', instance));
  }

  delete(id: string): void {
    this.database.write(`tool instance ${id}`, 'DELETE FROM tool_instances WHERE id = ?', id);
  }
}
