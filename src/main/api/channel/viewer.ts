// The services' end of a phone page's stream. Nothing queues for a slow reader: it is sent what is current once it
// has room again.
import { hostname } from 'node:os';
import type { DownMessage } from '@shared/channel';
import type { PaneId } from '@shared/ids';
import { panesOf } from '@shared/layout';
import type { Unsubscribe } from '@shared/signal';
import type { PaneState } from '@shared/state';
import { PULSE_MS, type ViewerState, type WatchedPane } from '@shared/viewer';
import type { Caller } from '../../access/credentials';
import type { Sharing } from '../../terminal/sharing/sharing';
import type { Pane } from '../../workspace/panes/pane';
import type { Uses } from '../services';
import { Follower } from './follower';
import type { LiveState } from './live-state';
import type { MessageSink, MessageStream } from './stream';

type Services = Uses<'access' | 'claims' | 'conversations' | 'panes' | 'toolInstances'> & {
  liveState: LiveState;
};

/** Quick enough to feel live, and kind to a battery. */
const STATE_INTERVAL_MS = 100;

/** Fields are named one by one, so that a new one reaches no device by accident. */
function watched(pane: PaneState, { shell, terminalSharing }: Pane, answers: boolean): WatchedPane {
  return {
    id: pane.id,
    view: pane.view,
    title: pane.title,
    cwd: pane.cwd,
    branch: pane.branch,
    provider: pane.provider,
    status: pane.status,
    statusSinceMs: pane.statusSinceMs,
    statusMessage: pane.statusMessage,
    approvals: answers ? pane.approvals : [],
    jobs: pane.jobs.map(({ output_path: _path, output_error: _error, ...job }) => job),
    statuses: pane.statuses,
    subagents: pane.subagents,
    shell: pane.shell,
    sharedShell: pane.sharedShell,
    sharing: pane.sharing,
    terminalSharing:
      terminalSharing && terminalSharing.shell === shell ? terminalSharing.sharing.state : null,
  };
}

export function viewerState(services: Services, caller: Caller): ViewerState {
  const { access } = services;
  const { home, panes, workspaces } = services.liveState.current;
  const grant = access.grantOf(caller) ?? 'view';
  const seen = new Map(access.panes(caller).map((pane) => [pane.id, pane]));
  const all = workspaces.map(({ id, name, tabs }) => ({
    id,
    name,
    panes: tabs
      .flatMap(({ layout }) => panesOf(layout))
      .flatMap((pane) => {
        const [state, visible] = [panes[pane], seen.get(pane)];
        return state && visible ? [watched(state, visible, grant !== 'view')] : [];
      }),
  }));
  const toolInstances = access.grantOf(caller) ? services.toolInstances.of(caller).length : 0;
  return {
    grant,
    hostname: hostname(),
    home,
    toolInstances,
    workspaces: all.filter(({ panes: its }) => its.length > 0),
  };
}

/** What the person has typed and not sent stays on the desktop. */
function withoutDraft(message: DownMessage): DownMessage {
  return message.type === 'transcript' || message.type === 'conversation'
    ? { ...message, state: { ...message.state, draft: '', draft_attachments: [] } }
    : message;
}

export class ViewerStream implements MessageStream {
  readonly #services: Services;
  readonly #caller: Caller;
  readonly #pane: PaneId | undefined;
  readonly #sink: MessageSink;
  readonly #unsubscribe: Unsubscribe;
  readonly #pulse: NodeJS.Timeout;
  readonly #secretWatches = new Map<Sharing, Unsubscribe>();
  #follower: Follower | undefined;
  #timer: NodeJS.Timeout | undefined;
  #sentState = '';

  /** `pane` is the one that the page has open. Its conversation is followed for as long as the caller may see it. */
  constructor(services: Services, caller: Caller, pane: PaneId | undefined, sink: MessageSink) {
    this.#services = services;
    this.#caller = caller;
    this.#pane = pane;
    this.#sink = sink;
    this.#unsubscribe = services.liveState.changed.on(() => {
      if (!this.#followable()) this.#unfollow();
      this.#timer ??= setTimeout(() => this.pump(), STATE_INTERVAL_MS);
    });
    this.#pulse = setInterval(() => sink.ready && sink.send({ type: 'pulse' }), PULSE_MS);
    this.pump();
  }

  pump(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#watchForSecrets(this.#answerable());
    if (!this.#sink.ready) return;
    const message = { type: 'viewer', state: viewerState(this.#services, this.#caller) };
    // Not even the fact that something changed in a private pane is sent.
    const text = JSON.stringify(message);
    if (text !== this.#sentState) this.#sink.send(message);
    this.#sentState = text;
    if (!this.#follower && this.#sink.ready) this.#follow();
  }

  close(): void {
    this.#unsubscribe();
    clearTimeout(this.#timer);
    clearInterval(this.#pulse);
    this.#watchForSecrets([]);
    this.#unfollow();
  }

  #opened(): Pane | undefined {
    const { access, panes } = this.#services;
    const pane = this.#pane && panes.find(this.#pane);
    return pane && access.sees(this.#caller, pane) ? pane : undefined;
  }

  /** The shells in which the caller could answer a password prompt from the page that it has open. */
  #answerable(): Sharing[] {
    const { access, claims } = this.#services;
    const pane = this.#opened();
    if (!pane || (access.grantOf(this.#caller) ?? 'view') === 'view') return [];
    return [pane.shell, pane.sharedShell].flatMap((shell) =>
      shell?.running ? [claims.sharingOf(pane, shell)] : [],
    );
  }

  #watchForSecrets(wanted: Sharing[]): void {
    for (const [sharing, unwatch] of this.#secretWatches) {
      if (wanted.includes(sharing)) continue;
      unwatch();
      this.#secretWatches.delete(sharing);
    }
    for (const sharing of wanted)
      if (!this.#secretWatches.has(sharing)) this.#secretWatches.set(sharing, sharing.watchForSecrets());
  }

  #followable(): Pane | undefined {
    const pane = this.#opened();
    return pane?.record.view === 'agent' ? pane : undefined;
  }

  #follow(): void {
    const pane = this.#followable();
    if (!pane) return;
    this.#follower = new Follower(
      pane.id,
      this.#services.conversations.of(pane),
      (message) => {
        if (this.#sink.ready) this.#sink.send(withoutDraft(message));
        else this.#unfollow();
      },
      () => true,
    );
  }

  #unfollow(): void {
    this.#follower?.dispose();
    this.#follower = undefined;
  }
}
