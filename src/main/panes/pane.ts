import { basename } from 'node:path';
import type { PaneStatus, PaneSummary } from '@shared/api/panes';
import type { PaneId, WorkspaceId } from '@shared/ids';
import type { PaneState } from '@shared/state';
import type { Shell } from '../shells/shell';
import type { PaneRecord } from '../store/block-store';

/** A pane in memory: what is stored of it, and what lasts only for this run. */
export class Pane {
  record: Readonly<PaneRecord>;
  /** A terminal pane's own shell. It stays after its exit, and is absent only if it could not start. */
  shell: Shell | undefined;
  sharedShell: Shell | undefined;
  status: PaneStatus = 'idle';
  statusMessage: string | null = null;

  constructor(record: PaneRecord) {
    this.record = record;
  }

  get id(): PaneId {
    return this.record.id;
  }

  get title(): string {
    const { title, view, cwd } = this.record;
    if (title) return title;
    if (view === 'agent') return 'Agent';
    return this.shell?.title || this.shell?.program || basename(cwd);
  }

  get state(): PaneState {
    const { id, view, cwd, drawerOpen, drawerRatio } = this.record;
    return {
      id,
      view,
      title: this.title,
      cwd,
      status: this.status,
      statusMessage: this.statusMessage,
      private: this.record.private,
      drawerOpen,
      drawerRatio,
      shell: this.shell?.state ?? null,
      sharedShell: this.sharedShell?.state ?? null,
    };
  }

  summary(workspace: WorkspaceId): PaneSummary {
    return {
      block_id: this.id,
      workspace_id: workspace,
      view: this.record.view,
      title: this.title,
      cwd: this.record.cwd,
      status: this.status,
      private: this.record.private,
      shell_id: this.sharedShell?.id ?? null,
    };
  }
}
