import { hostname } from 'node:os';
import { basename } from 'node:path';
import type { Approval } from '@shared/api/approvals';
import type { JobSummary } from '@shared/api/jobs';
import type { PaneStatus, PaneSummary } from '@shared/api/panes';
import { LOCAL, parseConnection } from '@shared/connection';
import type { PaneId, WorkspaceId } from '@shared/ids';
import type { PaneState } from '@shared/state';
import type { PaneRecord } from '../../storage/database/block-store';
import type { Sharing } from '../../terminal/sharing/sharing';
import type { Shell } from '../../terminal/shells/shell';
import type { RemotePlace } from '../../terminal/shells/sources';
import type { Remains } from './remains';

/** Many default prompts set `user@host: directory`, which would hide the program and repeat the header. */
function isLocalPromptTitle(title: string): boolean {
  return /^[\w.-]+@([\w-]+)[\w.-]*: ?[~/]/.exec(title)?.[1] === hostname().split('.')[0];
}

/** A pane is not named after this program, which asks about panes by their names, its own among them. */
export const OWN_COMMAND = 'tandem';

const KEPT_WAITING = {
  draft: 'The agent is waiting for you to run or clear what you typed',
  take_over: 'The agent is waiting for you to hand the shell back',
};

function needOf(sharing: Sharing | undefined): { message: string; sinceMs: number } | undefined {
  if (!sharing) return undefined;
  const { secret, agentKeptWaiting } = sharing.state;
  const message = secret
    ? `${secret.program} is waiting for a password`
    : agentKeptWaiting && KEPT_WAITING[agentKeptWaiting];
  return message ? { message, sinceMs: sharing.changedMs } : undefined;
}

/** Nothing for a pane on this machine. */
export function remotePlaceOf(record: PaneRecord): RemotePlace | undefined {
  const connection = parseConnection(record.connection);
  return connection && { connection, cwd: record.remoteCwd ?? undefined };
}

/** A pane in memory: what is stored of it, and what lasts only for this run. */
export class Pane {
  record: Readonly<PaneRecord>;
  /** A terminal pane's own shell. It stays after its exit, and is absent only if it could not start. */
  shell: Shell | undefined;
  sharedShell: Shell | undefined;
  /** There whenever `sharedShell` is. */
  sharing: Sharing | undefined;
  /** The same for its own shell, once an agent has used that. */
  terminalSharing: { shell: Shell; sharing: Sharing } | undefined;
  /** What the person has been asked and has not answered, oldest first. */
  approvals: readonly Approval[] = [];
  jobs: readonly JobSummary[] = [];
  /** The panes whose agents have read this one. One is still reading while it has a call or a timer. */
  readonly readers = new Map<PaneId, { calls: number; timer: NodeJS.Timeout | undefined }>();
  /** What was last reported of it. A shared shell that needs the person overrides that. */
  reported: { status: PaneStatus; message: string | null; sinceMs: number } = {
    status: 'idle',
    message: null,
    sinceMs: 0,
  };
  /** What its shells showed when it was closed. Each part is dropped once a new shell has started under it. */
  remains: Remains = {};
  branch: string | null = null;
  /** The folder of its agent or command, while that is known to be gone. */
  missingFolder: string | null = null;
  /** Its program says that it is asking for permission, which only the person may give. */
  askingPermission = false;
  /** How its work ended, when the person has seen that and so cleared the status. Agents may still be waiting for it. */
  seenResult: 'done' | 'failed' | undefined;
  /** The program that has the terminal, unless that is the shell; and the title when it was last seen. */
  foreground: { pid: number; name: string; title: string } | undefined;
  /** The pid of the program that had the terminal at the last erasure. Its arguments are not stored again. */
  erasedProgram: number | undefined;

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
    const announced = this.shell?.title ?? '';
    return (
      (!isLocalPromptTitle(announced) && announced) ||
      (this.foreground?.name !== OWN_COMMAND && this.foreground?.name) ||
      this.shell?.program ||
      basename(cwd)
    );
  }

  /** As it is shown: on its connection. */
  get cwd(): string {
    return this.record.connection === LOCAL ? this.record.cwd : (this.record.remoteCwd ?? '~');
  }

  get outlivesQuit(): boolean {
    return this.record.durable && this.shell?.running === true && this.shell.durability !== undefined;
  }

  get status(): PaneStatus {
    return this.#need ? 'needs_input' : this.reported.status;
  }

  /** When it began to need the person, or last reported anything else. */
  get statusSinceMs(): number {
    return (this.#need ?? this.reported).sinceMs;
  }

  get statusMessage(): string | null {
    return (this.#need ?? this.reported).message;
  }

  get #need(): { message: string; sinceMs: number } | undefined {
    const [approval] = this.approvals;
    if (approval) return { message: approval.summary, sinceMs: approval.asked_ms };
    return needOf(this.sharing) ?? needOf(this.terminalSharing?.sharing);
  }

  get state(): Omit<PaneState, 'subagents' | 'statuses'> {
    const { id, view, connection, durable, drawerOpen, drawerRatio } = this.record;
    return {
      id,
      reopenings: this.record.reopenings,
      view,
      title: this.title,
      cwd: this.cwd,
      connection,
      durable,
      branch: this.branch,
      missingFolder: this.missingFolder,
      offer: this.record.offer,
      provider: this.record.provider,
      worktree: this.record.worktree,
      status: this.status,
      statusSinceMs: this.statusSinceMs,
      statusMessage: this.statusMessage,
      approvals: this.approvals,
      jobs: this.jobs,
      openedBy: this.record.openedBy,
      teammateIn: this.record.teammateIn,
      readers: [...this.readers].map(([pane, { calls, timer }]) => ({
        pane,
        now: calls > 0 || timer !== undefined,
      })),
      private: this.record.private,
      drawerOpen,
      drawerRatio,
      shell: this.shell?.state ?? null,
      sharedShell: this.sharedShell?.state ?? null,
      sharing: this.sharing?.state ?? null,
    };
  }

  summary(workspace: WorkspaceId): PaneSummary {
    return {
      block_id: this.id,
      workspace_id: workspace,
      view: this.record.view,
      title: this.title,
      cwd: this.cwd,
      connection: this.record.connection,
      durable: this.record.durable,
      status: this.status,
      private: this.record.private,
      shell_id: this.sharedShell?.id ?? null,
      provider: this.record.provider,
      opened_by: this.record.openedBy,
      worktree: this.record.worktree,
    };
  }
}
