// The services' side of one of the owner's terminal views: its feed and marks, its claim on the size, and its keys.
import type { Refusal } from '@shared/api/shells';
import type { CommandMark } from '@shared/channel';
import type { FeedEvent } from '@shared/feed';
import type { ShellId } from '@shared/ids';
import { KIB } from '@shared/limits';
import type { Unsubscribe } from '@shared/signal';
import type { Size } from '@shared/size';
import { inputKind } from '../../terminal/input/gate';
import type { Typist } from '../../terminal/input/typist';
import type { Feed } from '../../terminal/output/feed';
import type { Shell } from '../../terminal/shells/shell';
import type { History } from '../../workspace/history/history';
import { Burst } from './burst';
import { followCopies } from './clipboard';
import { MarkSender } from './mark-sender';

/** Bytes that may be on their way to a view or waiting in it: a few milliseconds of parsing. */
export const UNACKNOWLEDGED_BYTES = 128 * KIB;

export interface ViewSink {
  feed(event: FeedEvent): void;
  copy(text: string): void;
  marks(marks: CommandMark[]): void;
}

export class View {
  readonly #shell: Shell;
  readonly #feed: Feed;
  readonly #marks: MarkSender;
  readonly #burst = new Burst(() => performance.now());
  readonly #stopCopies: Unsubscribe;
  #unacknowledged = 0;
  #showing = false;

  constructor(shell: Shell, history: History, sink: ViewSink) {
    this.#shell = shell;
    this.#marks = new MarkSender(shell.commands, {
      marked: () => history.marked(shell),
      idOf: (command) => history.idOf(command),
      send: (marks) => sink.marks(marks),
      pump: () => this.#feed.pump(),
    });
    this.#stopCopies = followCopies(
      shell.output.screen,
      () => this.#showing && !shell.late,
      (text) => sink.copy(text),
    );
    // A hidden view is simply not ready. It costs nothing, and catches up when it shows again.
    const ready = (): boolean => this.#showing && this.#unacknowledged < UNACKNOWLEDGED_BYTES;
    this.#feed = shell.output.openFeed(
      {
        get ready() {
          return ready();
        },
        send: (event) => {
          if ('data' in event) this.#unacknowledged += event.data.length;
          if (event.type === 'snapshot' || event.type === 'size') this.#marks.noteRepaint();
          sink.feed(event);
        },
        caughtUp: () => this.#marks.sendIfDue(),
        end: () => undefined,
      },
      { outlastsExit: true, sketches: true, piecemeal: true },
    );
  }

  get shell(): ShellId {
    return this.#shell.id;
  }

  show(size: Size): void {
    this.#showing = true;
    this.#shell.sizing.show(this, size);
    this.#feed.pump();
  }

  hide(): void {
    this.#showing = false;
    this.#shell.sizing.hide(this);
  }

  focus(): void {
    this.#shell.sizing.focus(this);
  }

  acknowledge(bytes: number): void {
    // A page that has reconnected may still be parsing what its last stream brought.
    this.#unacknowledged = Math.max(0, this.#unacknowledged - bytes);
    this.#feed.pump();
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

  dispose(): void {
    this.hide();
    this.#stopCopies();
    this.#marks.dispose();
    this.#feed.close();
  }
}
