// The ports on which the panes' processes listen. It looks only after something has printed, started or ended, at
// longer and longer intervals and then not at all. It goes through the processes only when there is a new socket.
import { uniq } from 'es-toolkit';
import type { PaneId } from '@shared/ids';
import { listListeners, socketsOf } from '@system/processes/listeners';
import type { Common } from '../../storage/common';
import type { Shells } from '../../terminal/shells/shells';
import type { Panes } from './panes';

/** Reading /proc is nearly free; elsewhere each look runs a program. */
const FIRST_LOOK_MS = { linux: 1000, macos: 3000, windows: 3000 };
/** The pause doubles up to this, which allows two minutes for a server that starts slowly and says nothing. */
const LAST_LOOK_MS = 64_000;
/** Output that never stops, such as a spinner's, is looked after this many times less often. */
const STEADY = 3;

interface Socket {
  port: number;
  /** Both are absent for another program's socket. */
  marker?: string;
  pane?: PaneId | undefined;
}

export class Ports {
  #sockets = new Map<string, Socket>();
  #own: Socket[] = [];
  #timer: NodeJS.Timeout | undefined;
  #pauseMs = Infinity;
  #stirred = false;
  #looking = false;
  #stopped = false;

  constructor(private readonly options: Common<'system' | 'changed'> & { shells: Shells; panes: Panes }) {
    options.shells.opened.on(({ shell }) => {
      if (shell.remote) return;
      for (const signal of [shell.printed, shell.stopped]) signal.on(() => this.stir());
    });
  }

  /** Lowest first. */
  ofPane(pane: PaneId): number[] {
    return this.#where((socket) => socket.pane === pane);
  }

  under(marker: string): number[] {
    return this.#where((socket) => socket.marker === marker);
  }

  /** Something has happened after which a port may open or close. */
  stir(): void {
    const first = FIRST_LOOK_MS[this.options.system.os];
    if (this.#stirred) return;
    this.#stirred = true;
    if (!this.#looking && this.#pauseMs > STEADY * first) this.#lookIn(first);
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  #where(matches: (socket: Socket) => boolean): number[] {
    return uniq(this.#own.filter(matches).map(({ port }) => port)).sort((a, b) => a - b);
  }

  #lookIn(pauseMs: number): void {
    clearTimeout(this.#timer);
    this.#pauseMs = pauseMs;
    if (!this.#stopped && pauseMs <= LAST_LOOK_MS)
      this.#timer = setTimeout(() => void this.#look(), pauseMs).unref();
  }

  async #look(): Promise<void> {
    const [first, steady] = [FIRST_LOOK_MS[this.options.system.os], this.#stirred];
    this.#stirred = false;
    this.#looking = true;
    await this.#refresh().catch(console.error);
    this.#looking = false;
    this.#lookIn(steady ? STEADY * first : this.#stirred ? first : 2 * this.#pauseMs);
  }

  async #refresh(): Promise<void> {
    const { system, shells, panes, changed } = this.options;
    const listeners = await listListeners(system);
    const fresh = listeners.filter(({ id }) => !this.#sockets.has(id));
    const sockets = new Map(listeners.map(({ id, port }) => [id, this.#sockets.get(id) ?? { port }]));
    for (const { pid, name, marker, pane } of fresh.length > 0
      ? await shells.processTrees.everyProcess()
      : []) {
      // An agent's own sockets are for its editor and its login. One from npm is the child of a script.
      const { record, shell, agent } = (pane && panes.find(pane)) ?? {};
      if (name === agent || (record?.provider && shell?.pid === pid)) continue;
      for (const { id, port } of await socketsOf(system, pid, fresh)) sockets.set(id, { port, marker, pane });
    }
    const own = [...sockets.values()].filter(({ marker }) => marker);
    const same = own.length === this.#own.length && own.every((socket) => this.#own.includes(socket));
    [this.#sockets, this.#own] = [sockets, own];
    if (!same) changed.emit();
  }
}
