// The worktrees that Tandem made, and the commands of repositories that the person has allowed.
import type { Effort, Landed, PullRequest, SetUpState, Worktree } from '@shared/api/worktrees';
import type { WorkspaceId } from '@shared/ids';
import { fromRow, type Row, upsert } from './rows';
import { TableStore } from './table-store';

/** Stored as JSON, so its fields are part of the format. */
export interface SetUpRecord {
  state: SetUpState;
  /** Why the worktree is not set up. */
  problem?: string | undefined;
  exitCode?: number | undefined;
  startedMs?: number | undefined;
  /** The person has started its agents although it failed. */
  skipped?: boolean | undefined;
  warnings?: string[] | undefined;
  /** The digests of the commands as they were when `setup` last succeeded. It outlasts a later failure. */
  succeeded?: { setup: string; teardown?: string | undefined } | undefined;
  /** Git is still checking its files out. */
  making?: boolean | undefined;
}

/** A check's last run that came to an end. Stored as JSON. */
export interface CheckRecord {
  name: string;
  command: string;
  startedMs: number;
  exitCode: number | undefined;
  /** Digests of the files that it ran on: of their times and sizes, and of their bytes. */
  stamps: string;
  content: string;
  /** Why it proves nothing, whatever the files are. */
  doubt?: string | undefined;
}

/** Stored as JSON before anything is moved, so that the next start can finish what a crash cut short. */
export interface DiscardRecord {
  stage: 'discarding' | 'discarded' | 'restoring' | 'deleting';
  atMs: number;
  commonFolder: string;
  /** The worktree's own folder within that. */
  gitFolder: string;
  branchCommit: string | undefined;
}

export interface WorktreeRecord extends Worktree {
  id: string;
  /** The branch was made for the worktree, and goes with it. */
  ownsBranch: boolean;
  /** What it was made from, by name, and where that was then. Format 6 stored neither. */
  base: string | null;
  baseCommit: string | null;
  workspaceId: WorkspaceId | null;
  /** The first of its ten. */
  port: number;
  setUp: SetUpRecord;
  /** The names of the services that run whenever it has a pane. */
  services: string[];
  checks: CheckRecord[];
  effort: Effort;
  pullRequest: PullRequest | null;
  landed: Landed | null;
  discarded: DiscardRecord | null;
}

/** Years of changes to dozens of projects. An older command is asked about again. */
const TRUSTED_KEPT = 10_000;

export class WorktreeStore extends TableStore {
  all(): WorktreeRecord[] {
    const sql = `SELECT id, path, repository, branch, owns_branch AS ownsBranch, base, base_commit AS baseCommit,
      workspace_id AS workspaceId, port, set_up AS setUp, services, checks, effort, pull_request AS pullRequest, landed,
      discarded FROM worktrees ORDER BY rowid`;
    return this.database
      .all<Row<WorktreeRecord>>(sql)
      .map((row) =>
        fromRow(
          row,
          ['ownsBranch'],
          ['setUp', 'services', 'checks', 'effort', 'pullRequest', 'landed', 'discarded'],
        ),
      );
  }

  save(record: WorktreeRecord): void {
    this.database.write(`worktree ${record.id}`, ...upsert('worktrees', { ...record }));
  }

  delete(id: string): void {
    this.database.write(`worktree ${id}`, 'DELETE FROM worktrees WHERE id = ?', id);
  }

  /** The repositories whose checks run after each turn. */
  checkedRepositories(): string[] {
    return this.database
      .all<{ repository: string }>('SELECT repository FROM checked_repositories')
      .map(({ repository }) => repository);
  }

  setChecked(repository: string, checked: boolean): void {
    const sql = checked
      ? 'REPLACE INTO checked_repositories VALUES (?)'
      : 'DELETE FROM checked_repositories WHERE repository = ?';
    this.database.write(`checked ${repository}`, sql, repository);
  }

  trusted(): { digest: string; repository: string }[] {
    return this.database.all('SELECT digest, repository FROM trusted_commands');
  }

  trust(repository: string, digests: readonly string[]): void {
    this.database.save(`trust ${digests.join()}`, () => {
      for (const digest of digests)
        this.database.run('REPLACE INTO trusted_commands VALUES (?, ?)', digest, repository);
      this.database.run('DELETE FROM trusted_commands WHERE rowid <= last_insert_rowid() - ?', TRUSTED_KEPT);
    });
  }
}
