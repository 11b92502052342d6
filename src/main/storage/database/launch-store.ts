// The options with which each provider was last launched in each project.
import type { LaunchOptions } from '@shared/launch';
import { TableStore } from './table-store';

export class LaunchStore extends TableStore {
  /** By provider. */
  of(project: string): Record<string, LaunchOptions> {
    const sql = 'SELECT provider, options FROM launch_options WHERE project = ?';
    const rows = this.database.all<{ provider: string; options: string }>(sql, project);
    return Object.fromEntries(rows.map(({ provider, options }) => [provider, JSON.parse(options)]));
  }

  save(project: string, provider: string, options: LaunchOptions): void {
    const sql = 'REPLACE INTO launch_options VALUES (?, ?, ?)';
    this.database.write(`launch ${provider} ${project}`, sql, project, provider, JSON.stringify(options));
  }
}
