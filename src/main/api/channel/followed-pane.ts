// A pane that a page has on its screen. The page counts as watching it, and is sent its conversation for as long as
// the caller may see it. A phone has no other way to see a password prompt, so for one the pane's shells are checked.
import type { DownMessage } from '@shared/channel';
import type { PaneId } from '@shared/ids';
import type { Unsubscribe } from '@shared/signal';
import type { Caller } from '../../access/credentials';
import type { Sharing } from '../../terminal/sharing/sharing';
import type { Pane } from '../../workspace/panes/pane';
import type { Uses } from '../services';
import { Follower } from './follower';
import type { Reader } from './reader';

type Used = Uses<'access' | 'claims' | 'conversations' | 'panes' | 'restoring' | 'watchers'>;

/** What the person has typed and not sent stays in the workspace, as does what is known of their account. */
function withoutDraft(message: DownMessage): DownMessage {
  return message.type === 'transcript' || message.type === 'conversation'
    ? {
        ...message,
        state: { ...message.state, draft: '', draft_attachments: [], untold_commands: [], rate_limits: [] },
      }
    : message;
}

export class FollowedPane {
  readonly #send: (message: DownMessage) => void;
  readonly #leave: Unsubscribe;
  readonly #secretWatches = new Map<Sharing, Unsubscribe>();
  #conversation: { pane: Pane; follower: Follower } | undefined;

  constructor(
    private readonly services: Used,
    private readonly caller: Caller,
    private readonly id: PaneId,
    private readonly reader: Reader,
    send: (message: DownMessage) => void,
  ) {
    this.#send = reader.kind === 'phone' ? (message) => send(withoutDraft(message)) : send;
    this.#leave = services.watchers.add(caller, id);
    this.update();
  }

  /** Call it when the pane or the caller's rights may have changed, and when the reader has room again. */
  update(): void {
    const { access, claims, conversations, panes, restoring } = this.services;
    const found = panes.find(this.id);
    const pane = found && access.sees(this.caller, found) ? found : undefined;
    if (pane) restoring.start(pane.id);
    if (this.#conversation?.pane !== pane) this.#endConversation();
    if (pane?.record.view === 'agent' && this.reader.hasRoom()) {
      this.#conversation ??= {
        pane,
        follower: new Follower(pane.id, conversations.of(pane), this.#send, () => this.reader.hasRoom()),
      };
      this.#conversation.follower.pump();
    }
    const answers = pane && this.reader.kind === 'phone' && !access.refusal(this.caller, ['type']);
    const shells = answers ? [pane.shell, pane.sharedShell] : [];
    this.#watchForSecrets(
      shells.flatMap((shell) => (pane && shell?.running ? claims.sharingOf(pane, shell) : [])),
    );
  }

  flush(): void {
    this.#conversation?.follower.flush();
  }

  dispose(): void {
    this.#endConversation();
    this.#watchForSecrets([]);
    this.#leave();
  }

  #endConversation(): void {
    this.#conversation?.follower.dispose();
    this.#conversation = undefined;
  }

  #watchForSecrets(wanted: Sharing[]): void {
    for (const [sharing, unwatch] of this.#secretWatches) {
      if (wanted.includes(sharing)) continue;
      this.#secretWatches.delete(sharing);
      unwatch();
    }
    for (const sharing of wanted)
      if (!this.#secretWatches.has(sharing)) this.#secretWatches.set(sharing, sharing.watchForSecrets());
  }
}
