import type { ToolInstance } from '@shared/api/tool-instances';
import { TableStore } from './table-store';

export class ToolInstanceStore extends TableStore {
  all(): ToolInstance[] {
    return this.database.all('SELECT id, name, connection, device_id FROM tool_instances ORDER BY rowid');
  }

  save(instance: ToolInstance): void {
    this.database.save(`tool instance ${instance.id}`, () =>
      this.database.run(
        `INSERT INTO tool_instances VALUES (@id, @name, @connection, @device_id)
         ON CONFLICT (id) DO UPDATE SET name = @name, device_id = @device_id`,
        instance,
      ),
    );
  }

  delete(id: string): void {
    this.database.save(`tool instance ${id}`, () =>
      this.database.run('DELETE FROM tool_instances WHERE id = ?', id),
    );
  }
}
