// A view that only watches a shell, as a phone's does: it has no keys, size, marks or clipboard. It is served in rounds
// with the shell's other viewers, and counts as one of its device's streams, exactly as a public feed does.
import type { FeedEvent } from '@shared/feed';
import { VIEWER_SNAPSHOT_BYTES } from '@shared/limits';
import type { Caller } from '../../access/credentials';
import type { OpenFeed } from '../../terminal/output/feed';
import type { Shell } from '../../terminal/shells/shell';
import type { Pane } from '../../workspace/panes/pane';
import type { Uses } from '../services';
import { UNACKNOWLEDGED_BYTES } from './view';

export interface WatchingSink {
  hasRoom(): boolean;
  feed(event: FeedEvent): void;
  ended(): void;
}

export class WatchingView {
  readonly #visible: () => boolean;
  readonly #feed: OpenFeed;
  #unacknowledged = 0;

  /** Throws if the device has no room for another stream. */
  constructor(
    { access, quotas, watchers }: Uses<'access' | 'quotas' | 'watchers'>,
    caller: Caller,
    { pane, shell, from }: { pane: Pane; shell: Shell; from: number | undefined },
    sink: WatchingSink,
  ) {
    const free = caller.kind === 'device' ? quotas.admitStream(caller.id, () => this.dispose()) : undefined;
    const leave = watchers.add(caller, pane.id);
    this.#visible = () => access.sees(caller, pane);
    // Acknowledgements alone would not do: a device could send them for output that it never reads.
    const ready = (): boolean => this.#unacknowledged < UNACKNOWLEDGED_BYTES && sink.hasRoom();
    this.#feed = shell.output.openFeed(
      {
        get ready() {
          return ready();
        },
        send: (event) => {
          if ('data' in event) this.#unacknowledged += event.data.length;
          sink.feed(event);
        },
        end() {
          sink.ended();
          free?.();
          leave();
        },
      },
      { maxSnapshotBytes: VIEWER_SNAPSHOT_BYTES, broadcast: true, resumeFrom: from },
    );
  }

  acknowledge(bytes: number): void {
    this.#unacknowledged = Math.max(0, this.#unacknowledged - bytes);
    this.#feed.pump();
  }

  pump(): void {
    this.#feed.pump();
  }

  endIfHidden(): void {
    if (!this.#visible()) this.#feed.close('hidden');
  }

  dispose(): void {
    this.#feed.close();
  }
}
