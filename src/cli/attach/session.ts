// The attached client: which page shows, and what the keys after Ctrl+] do.
import type { DownMessage } from '@shared/channel';
import type { Link } from '@shared/client/link';
import { messageOf } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import { applyPatch } from '@shared/patch';
import type { Size } from '@shared/size';
import type { AppState, PaneState, ShellState } from '@shared/state';
import { ApprovalPage } from './approval-page';
import { ConversationPage } from './conversation-page';
import { type Frame, textFrame } from './frame';
import { keyName, type Typed } from './input';
import { helpPage, type Key, KEYS, PREFIX } from './keys';
import { allPanes, ListPage } from './list-page';
import type { Outer } from './outer';
import { type Host, needsPerson, oneLine, type Page } from './page';
import { ShellPage } from './shell-page';
import { statusLine } from './status-line';

export interface Place {
  pane: PaneId;
  drawer: boolean;
}

const RECONNECTING = 'Tandem is not answering. Trying again… Ctrl+] d detaches';

export class Session implements Host {
  #place: Place | undefined;
  #lastPlace: Place | undefined;
  /** `key` differs whenever the page must be made again. */
  #shown: { key: string; page: Page } | undefined;
  #cover: Page | undefined;
  #drawn: Frame | undefined;
  #afterPrefix = false;
  #note: string | undefined;
  #streams = 0;

  constructor(
    readonly link: Link,
    public app: AppState,
    private readonly outer: Outer,
    private readonly detach: () => void,
  ) {
    link.messages.on((message) => this.#receive(message));
    link.state.subscribe(() => this.draw());
    link.forgotten.on((keys) => keys && this.say('Tandem restarted, so your last keys were not sent.'));
  }

  get room(): Size {
    const { rows, cols } = this.outer.size;
    return { rows: rows - 1, cols };
  }

  get #pane(): PaneState | undefined {
    return this.#place && this.app.panes[this.#place.pane];
  }

  get #shell(): ShellState | null | undefined {
    return this.#place?.drawer ? this.#pane?.sharedShell : this.#pane?.shell;
  }

  show(pane: PaneId | undefined, drawer = false): void {
    const { view, provider } = (pane && this.app.panes[pane]) ?? {};
    if (pane !== this.#place?.pane) this.#lastPlace = this.#place;
    // A pane that a program opened for an agent has only its drawer.
    this.#place = pane && { pane, drawer: drawer || (view === 'agent' && provider === null) };
    this.#cover = undefined;
    this.#claimDrawer();
    this.#update();
  }

  uncover(): void {
    if (!this.#pane && this.#cover instanceof ListPage) return this.detach();
    this.#cover = undefined;
    this.#update();
  }

  say(text: string): void {
    this.#note = text;
    this.draw();
  }

  attempt(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.say(messageOf(error)));
  }

  shows(frame: Frame | undefined): boolean {
    return frame === this.#drawn;
  }

  relay(sequence: string): void {
    this.outer.write(sequence);
  }

  resized(): void {
    this.outer.forgetRows();
    this.#shown?.page.resized?.();
    this.draw();
  }

  draw(): void {
    const page = this.#cover ?? this.#shown?.page;
    if (!page) return;
    const frame = (this.#drawn = page.frame());
    const note = this.link.state.getState().phase === 'live' ? this.#note : RECONNECTING;
    const hint = this.#afterPrefix ? 'Ctrl+] … d detaches · w lists · ? all keys' : page.hint;
    const { app, room } = this;
    const line = statusLine({
      app,
      pane: this.#pane,
      drawer: this.#place?.drawer ?? false,
      covered: this.#cover instanceof ApprovalPage,
      note,
      hint,
      cols: room.cols,
    });
    this.outer.draw({ ...frame, rows: [...frame.rows, line] });
  }

  take(all: readonly Typed[]): void {
    const [note, afterPrefix] = [this.#note, this.#afterPrefix];
    if (all.some(({ type }) => type === 'key')) this.#note = undefined;
    const run: Typed[] = [];
    const pass = (): void => {
      if (run.length > 0) (this.#cover ?? this.#shown?.page)?.take(run.splice(0));
    };
    for (const typed of all) {
      const isPrefix = keyName(typed) === PREFIX;
      if (typed.type !== 'key' || isPrefix === this.#afterPrefix) run.push(typed);
      // A key may close a list or a question, and the next is then for the pane.
      if (isPrefix || this.#afterPrefix || this.#cover) pass();
      if (typed.type !== 'key') continue;
      const command = this.#afterPrefix && !isPrefix;
      this.#afterPrefix = isPrefix && !this.#afterPrefix;
      if (command && Object.hasOwn(KEYS, typed.text)) this.#run(typed.text as Key);
      else if (command && typed.text !== '\x1b')
        this.#note = 'That key does nothing. Ctrl+] ? lists the keys.';
      if (command) this.draw();
    }
    pass();
    if (note !== this.#note || afterPrefix !== this.#afterPrefix) this.draw();
  }

  #run(key: Key): void {
    const [pane, shell, { link }] = [this.#pane, this.#shell, this];
    const panes = allPanes(this.app);
    const at = pane ? panes.indexOf(pane) : -1;
    const onwards = [...panes.slice(at + 1), ...panes.slice(0, at + 1)];
    const actions: Record<Key, () => unknown> = {
      d: () => this.detach(),
      w: () => (this.#cover = new ListPage(this, pane?.id)),
      '?': () => (this.#cover = helpPage(this)),
      n: () => this.show(onwards[0]?.id),
      p: () => this.show(panes.at(Math.max(at, 0) - 1)?.id),
      l: () => this.#lastPlace && this.show(this.#lastPlace.pane, this.#lastPlace.drawer),
      k: () => {
        const next = onwards.find(needsPerson);
        if (next) this.show(next.id, Boolean(next.sharing?.secret ?? next.sharing?.agentKeptWaiting));
        else this.say('Nothing needs you.');
      },
      a: () => {
        const [approval] = [pane, ...onwards].flatMap((each) => each?.approvals ?? []);
        if (!approval) return this.say('No approval is waiting.');
        if (approval.block_id !== pane?.id) this.show(approval.block_id);
        this.#cover = new ApprovalPage(this, approval);
      },
      j: () => pane && this.show(pane.id, !this.#place?.drawer),
      t: async () => {
        if (!shell) return;
        await link.call(shell.takenOver ? 'shells.handBack' : 'shells.takeOver', { id: shell.id });
        this.say(
          shell.takenOver ? 'You have handed it back.' : 'You have taken over. Ctrl+] t hands it back.',
        );
      },
      c: async () =>
        this.show((await link.call('panes.create', { view: 'term', from: pane?.id, ...this.room })).block_id),
      r: () => {
        if (this.#place?.drawer) return this.#claimDrawer();
        if (pane?.view === 'agent') return link.call('conversation.retry', { id: pane.id });
        return pane && link.call('panes.restart', { id: pane.id });
      },
      '[': () => this.#shown?.page.scroll?.(),
    };
    this.attempt(Promise.resolve(actions[key]()));
  }

  #claimDrawer(): void {
    if (this.#place?.drawer && this.#pane && this.#shell?.exitCode !== null)
      this.attempt(this.link.call('panes.drawer', { id: this.#place.pane, ...this.room }));
  }

  #receive(message: DownMessage): void {
    if (message.type === 'patch') this.app = applyPatch(this.app, message.patch);
    else if (message.type === 'state') {
      this.app = message.state;
      this.#streams++;
      this.#claimDrawer();
    } else return this.#shown?.page.receive?.(message);
    const cover = this.#cover;
    const asked = cover instanceof ApprovalPage && cover.approval;
    // The page stays, since the keys that the person is about to press were not meant for the shell under it.
    if (asked && !this.app.panes[asked.block_id]?.approvals.some(({ id }) => id === asked.id))
      this.#note = 'That question is no longer waiting. Esc goes back.';
    this.#update();
  }

  /** Following a restored pane is what starts its shell. */
  #waitingPage(pane: PaneState | undefined): Page {
    if (pane) this.link.send({ type: 'follow', pane: pane.id });
    return {
      frame: () => textFrame([oneLine(this.#pane?.statusMessage ?? 'It has not started yet.')], this.room),
      take: () => undefined,
      close: () => pane && this.link.send({ type: 'unfollow', pane: pane.id }),
    };
  }

  #update(): void {
    const [pane, shell] = [this.#pane, this.#shell];
    const converses = pane?.view === 'agent' && !this.#place?.drawer;
    const key = pane
      ? [this.#streams, pane.id, pane.reopenings, converses, shell?.id, shell?.generation].join()
      : '';
    if (key !== this.#shown?.key) {
      this.#shown?.page.close?.();
      const page = converses
        ? new ConversationPage(this, pane.id)
        : shell
          ? new ShellPage(this, shell.id)
          : this.#waitingPage(pane);
      this.#shown = { key, page };
    }
    if (!pane) this.#cover ??= new ListPage(this, undefined);
    this.draw();
  }
}
