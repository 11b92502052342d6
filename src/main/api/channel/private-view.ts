// The services' side of a page's view of a private shell. One that stalls is disconnected, and is repainted when it
// next shows a sign of life.
import type { Refusal } from '@shared/api/shells';
import type { FeedEvent } from '@shared/feed';
import type { Unsubscribe } from '@shared/signal';
import type { Size } from '@shared/size';
import type { OpenFeed } from '../../terminal/output/feed';
import type { PrivateShell } from '../../workspace/private-shells/private-shell';
import { followCopies } from './clipboard';
import { UNACKNOWLEDGED_BYTES } from './view';

export interface PrivateViewSink {
  feed(event: FeedEvent): void;
  copy(text: string): void;
  /** Called once each time that the view is hidden and misses something. */
  missed(): void;
}

export class PrivateView {
  readonly #shell: PrivateShell;
  readonly #sink: PrivateViewSink;
  readonly #subscriptions: Unsubscribe[];
  #feed: OpenFeed | undefined;
  #unacknowledged = 0;
  #showing = false;
  #missed = false;
  #gone = false;

  constructor(shell: PrivateShell, sink: PrivateViewSink) {
    this.#shell = shell;
    this.#sink = sink;
    this.#subscriptions = [
      followCopies(
        shell.screen,
        () => this.#showing,
        (text) => sink.copy(text),
      ),
      shell.printed.on(() => {
        if (this.#showing || this.#missed) return;
        this.#missed = true;
        sink.missed();
      }),
      shell.gone.on(() => {
        // Its feed has said so, unless it was disconnected.
        if (!this.#gone) sink.feed({ type: 'reset', reason: 'gone' });
        this.#gone = true;
      }),
    ];
    this.#pump();
  }

  show(size: Size): void {
    this.#showing = true;
    this.#missed = false;
    this.#shell.sizing.show(this, size);
    this.#pump();
  }

  hide(): void {
    this.#showing = false;
    this.#shell.sizing.hide(this);
    this.#pump();
  }

  focus(): void {
    this.#shell.sizing.focus(this);
  }

  acknowledge(bytes: number): void {
    this.#unacknowledged -= bytes;
    this.#pump();
  }

  input(data: string, binary: boolean): Refusal | undefined {
    return this.#shell.type(data, binary ? 'latin1' : 'utf8');
  }

  dispose(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    this.#shell.sizing.hide(this);
    this.#feed?.close();
  }

  #pump(): void {
    if (this.#gone) return;
    const hidden = (): boolean => !this.#showing;
    const ready = (): boolean => this.#showing && this.#unacknowledged < UNACKNOWLEDGED_BYTES;
    this.#feed ??= this.#shell.output.openFeed(
      {
        get hidden() {
          return hidden();
        },
        get ready() {
          return ready();
        },
        send: (event) => {
          if ('data' in event) this.#unacknowledged += event.data.length;
          if (event.type === 'reset' && event.reason === 'gone') this.#gone = true;
          this.#sink.feed(event);
        },
        end: () => (this.#feed = undefined),
      },
      { outlastsExit: true, piecemeal: true },
    );
    this.#feed.pump();
  }
}
