// The services' side of one terminal view in a page: its feed and marks, its claim on the size, and its keys.
import type { Refusal } from '@shared/api/shells';
import type { CommandMark } from '@shared/channel';
import type { FeedEvent } from '@shared/feed';
import type { ShellId } from '@shared/ids';
import { KIB, VIEWER_SNAPSHOT_BYTES } from '@shared/limits';
import type { Unsubscribe } from '@shared/signal';
import type { Size } from '@shared/size';
import { inputKind } from '../../terminal/input/gate';
import type { Typist } from '../../terminal/input/typist';
import type { FeedOptions, OpenFeed } from '../../terminal/output/feed';
import type { ReaderSink } from '../../terminal/output/readers';
import type { Shell } from '../../terminal/shells/shell';
import type { History } from '../../workspace/history/history';
import { Burst } from './burst';
import { followCopies } from './clipboard';
import { MarkSender } from './mark-sender';

/** Bytes that may be on their way to a view or waiting in it: a few milliseconds of parsing. */
export const UNACKNOWLEDGED_BYTES = 128 * KIB;

/** Output that does nothing but set the title. */
const ONLY_TITLES = /^(?:\x1b\][012];\P{Cc}*(?:\x07|\x1b\\))+$/u;

const onlySetsTitles = (event: FeedEvent): boolean =>
  event.type === 'append' &&
  event.data[0] === 0x1b &&
  event.data.length < KIB &&
  ONLY_TITLES.test(new TextDecoder().decode(event.data));

export interface ViewPolicy {
  /** Whether it sets the shell's size while it shows. */
  sizes: boolean;
  feed: FeedOptions;
  /** Where the marks of its commands come from. */
  history?: History;
  /** The page has titles from its state, and xterm would draw a frame for each that it was given. */
  skipsTitles?: boolean;
}

/** The owner's view of a pane's shell. */
export const paneView = (history: History): ViewPolicy => ({
  sizes: true,
  feed: { outlastsExit: true, sketches: true, piecemeal: true },
  history,
  skipsTitles: true,
});

/** The owner's view of a private shell, which has no history and skips no output. */
export const PRIVATE_VIEW: ViewPolicy = { sizes: true, feed: { outlastsExit: true, piecemeal: true } };

/** A phone's view, which is served in rounds with the shell's other viewers, as a public feed is. */
export const watchersView = (resumeFrom: number | undefined): ViewPolicy => ({
  sizes: false,
  feed: { maxSnapshotBytes: VIEWER_SNAPSHOT_BYTES, broadcast: true, resumeFrom },
});

/** A page is sent only what its sink has a method for. */
export interface ViewSink {
  feed(event: FeedEvent): void;
  copy?(text: string): void;
  marks?(marks: CommandMark[]): void;
  /** Called once each time that the view is hidden and the shell prints. */
  missed?(): void;
  /** False while the connection is full. A device could acknowledge output that it never reads. */
  hasRoom?(): boolean;
  /** With this, the view is disposed of when its feed ends. */
  ended?(): void;
}

export class View {
  readonly #shell: Shell;
  readonly #marks: MarkSender | undefined;
  readonly #burst = new Burst(() => performance.now());
  readonly #subscriptions: Unsubscribe[] = [];
  /** A shell that waits for its readers closes the feed of one that stalls. The next sign of life opens another. */
  #feed: OpenFeed | undefined;
  #unacknowledged = 0;
  #showing = false;
  #missed = false;
  #gone = false;
  #afterTitle = false;

  constructor(
    shell: Shell,
    private readonly policy: ViewPolicy,
    private readonly sink: ViewSink,
  ) {
    this.#shell = shell;
    const { history } = policy;
    this.#marks =
      history &&
      new MarkSender(shell.commands, {
        marked: () => history.marked(shell),
        idOf: (command) => history.idOf(command),
        send: (marks) => sink.marks?.(marks),
        pump: () => this.pump(),
      });
    const mayCopy = (): boolean => this.#showing && !shell.late;
    if (sink.copy)
      this.#subscriptions.push(followCopies(shell.output.screen, mayCopy, (text) => sink.copy?.(text)));
    if (sink.missed) this.#subscriptions.push(shell.printed.on(() => this.#noteMissed()));
    // An open feed has said so already.
    this.#subscriptions.push(
      shell.gone.on(() => this.#gone || this.#send({ type: 'reset', reason: 'gone' })),
    );
    this.pump();
  }

  get shell(): ShellId {
    return this.#shell.id;
  }

  show(size?: Size): void {
    this.#showing = true;
    this.#missed = false;
    if (size && this.policy.sizes) this.#shell.sizing.show(this, size);
    this.pump();
  }

  /** A hidden view is simply not ready. It costs nothing, and catches up when it shows again. */
  hide(): void {
    this.#showing = false;
    this.#shell.sizing.hide(this);
    this.pump();
  }

  focus(): void {
    if (this.policy.sizes) this.#shell.sizing.focus(this);
  }

  acknowledge(bytes: number): void {
    // A page that has reconnected may still be parsing what its last stream brought.
    this.#unacknowledged = Math.max(0, this.#unacknowledged - bytes);
    this.pump();
  }

  /** Gives a reason only when the person should be told that their typing was dropped. */
  input(data: string, binary: boolean, by: Typist): Refusal | undefined {
    const kind = inputKind(data);
    if (kind === 'interrupt' || this.#shell.state.takenOver) this.#burst.end();
    const held = kind === 'typing' && this.#burst.dropping;
    const refusal = held ? 'agent_lease' : this.#shell.type(data, by, binary ? 'latin1' : 'utf8');
    if (kind === 'mouse' || kind === 'focus') return undefined;
    if (refusal === 'agent_lease') this.#burst.drop();
    return refusal;
  }

  /** The page is told `reason`. */
  dispose(reason?: 'hidden'): void {
    this.#gone = true;
    this.hide();
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    this.#marks?.dispose();
    this.#feed?.close(reason);
  }

  /** Sends what the page has room for. */
  pump(): void {
    if (this.#gone) return;
    this.#feed ??= this.#shell.output.openFeed(this.#reader(), this.policy.feed);
    this.#feed.pump();
  }

  #reader(): ReaderSink {
    const hidden = (): boolean => !this.#showing;
    const ready = (): boolean =>
      this.#showing && this.#unacknowledged < UNACKNOWLEDGED_BYTES && this.sink.hasRoom?.() !== false;
    return {
      get hidden() {
        return hidden();
      },
      get ready() {
        return ready();
      },
      send: (event) => this.#send(event),
      caughtUp: () => this.#marks?.sendIfDue(),
      end: () => {
        this.#feed = undefined;
        if (this.sink.ended) this.dispose();
        this.sink.ended?.();
      },
    };
  }

  #send(event: FeedEvent): void {
    // The first of a run of titles is sent, since it may also end a sequence that was left unfinished.
    const afterTitle = this.#afterTitle;
    this.#afterTitle = this.policy.skipsTitles === true && onlySetsTitles(event);
    if (afterTitle && this.#afterTitle) return;
    if ('data' in event) this.#unacknowledged += event.data.length;
    if (event.type === 'snapshot' || event.type === 'size') this.#marks?.noteRepaint();
    if (event.type === 'reset' && event.reason === 'gone') this.#gone = true;
    this.sink.feed(event);
  }

  #noteMissed(): void {
    if (this.#showing || this.#missed) return;
    this.#missed = true;
    this.sink.missed?.();
  }
}
