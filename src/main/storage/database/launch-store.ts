// The options with which each provider was last launched in each project. A CLI's two forms take different arguments.
import type { PaneView } from '@shared/api/panes';
import type { LaunchOptions } from '@shared/launch';
import { TableStore } from './table-store';

/** Stored as JSON, so its fields are part of the format. */
type Stored = Omit<LaunchOptions, 'args'> & Partial<Record<PaneView, string[] | undefined>>;

export class LaunchStore extends TableStore {
  /** By provider. */
  of(project: string, view: PaneView): Record<string, LaunchOptions> {
    return Object.fromEntries(
      [...this.#stored(project)].map(([provider, { model, mode, [view]: args }]) => [
        provider,
        { model, mode, args },
      ]),
    );
  }

  save(project: string, provider: string, view: PaneView, { model, mode, args }: LaunchOptions): void {
    const options = JSON.stringify({ ...this.#stored(project).get(provider), model, mode, [view]: args });
    const sql = 'REPLACE INTO launch_options VALUES (?, ?, ?)';
    this.database.write(`launch ${provider} ${project}`, sql, project, provider, options);
  }

  #stored(project: string): Map<string, Stored> {
    const sql = 'SELECT provider, options FROM launch_options WHERE project = ?';
    const rows = this.database.all<{ provider: string; options: string }>(sql, project);
    return new Map(rows.map(({ provider, options }) => [provider, JSON.parse(options) as Stored]));
  }
}
