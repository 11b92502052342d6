// Keeps what each drawer is running, and offers to run it again once a restart or Reopen has ended it.
import { realpathSync } from 'node:fs';
import { LOCAL } from '@shared/connection';
import { RequestError } from '@shared/errors';
import { unlessRefused } from '@system/errors';
import type { Common } from '../../storage/common';
import { isOffTheRecord } from '../../terminal/commands/command';
import type { Typist } from '../../terminal/input/typist';
import type { Shell } from '../../terminal/shells/shell';
import type { Shells } from '../../terminal/shells/shells';
import type { Claims } from './claim';
import type { Pane } from './pane';
import type { Panes } from './panes';

export interface DrawerOffersOptions extends Common<'system' | 'store'> {
  panes: Panes;
  shells: Shells;
  claims: Claims;
}

/** An agent runs many commands that end sooner, and each would cost two writes. */
const LASTING_MS = 500;

/** A shell that is started in a folder may name it without its links. */
const resolved = (path: string): string => unlessRefused(() => realpathSync.native(path)) ?? path;

export class DrawerOffers {
  /** Where each offered command ran. */
  readonly #folders = new WeakMap<Pane, string>();

  constructor(private readonly options: DrawerOffersOptions) {
    const { panes, shells } = options;
    // Afterwards, because a durable drawer is taken up in the same step that restores its pane.
    panes.opened.on((pane) => queueMicrotask(() => this.#offer(pane)));
    shells.opened.on(({ pane: id, shell }) => {
      let timer: NodeJS.Timeout | undefined;
      const note = (): void => {
        timer = undefined;
        const pane = panes.find(id);
        if (pane?.sharedShell === shell && !shell.durability?.vanished) this.#note(pane, shell);
      };
      shell.commands.changed.on(() => {
        const pane = panes.find(id);
        if (pane?.sharedShell === shell) this.#withdrawIfStale(pane, shell);
      });
      shell.commands.changed.on(() => (timer ??= setTimeout(note, LASTING_MS).unref()));
      shell.commands.finished.on(() => panes.find(id)?.record.drawerRunning && note());
      // A durable drawer that a reboot has ended is dropped once Tandem has found that out.
      shell.gone.on(() => {
        const pane = shell.durability?.vanished && panes.find(id);
        if (pane && pane.sharedShell === shell) queueMicrotask(() => this.#offer(pane));
      });
    });
  }

  async answer(pane: Pane, accept: boolean, by: Typist): Promise<void> {
    const { panes, claims } = this.options;
    const command = pane.record.drawerOffer;
    if (command === null) throw new RequestError(409, 'That drawer has nothing to run again.');
    const shell = accept ? (await claims.claim(pane)).shell : undefined;
    // A double click runs it once.
    if (pane.record.drawerOffer === null) return;
    if (shell?.remote)
      throw new RequestError(409, `That ran on this machine, and the drawer is on ${shell.remote.name}.`);
    if (shell && this.#hasMoved(pane, shell))
      throw new RequestError(409, 'That ran in another folder than the one that the drawer is in.');
    if (shell && (shell.commands.current || shell.enter(command, by)))
      throw new RequestError(409, 'Something else is using the drawer; try again when it has ended.');
    panes.update(pane, { drawerOffer: null });
  }

  /** A drawer on another machine comes back on its pane's connection, where the command could do harm. */
  #note(pane: Pane, { commands: { current }, remote }: Shell): void {
    const here = !remote && pane.record.connection === LOCAL;
    const drawerRunning = here && current && !isOffTheRecord(current) ? current.text : null;
    if (drawerRunning !== pane.record.drawerRunning) this.options.panes.update(pane, { drawerRunning });
  }

  #hasMoved(pane: Pane, { commands: { cwd }, remote }: Shell): boolean {
    const folder = this.#folders.get(pane) ?? cwd;
    return remote !== undefined || (cwd !== folder && resolved(cwd) !== resolved(folder));
  }

  /** Only the drawer's present folder is stored, so an offer cannot outlast a move. */
  #withdrawIfStale(pane: Pane, shell: Shell): void {
    const { drawerOffer } = pane.record;
    if (drawerOffer !== null && (shell.commands.current?.text === drawerOffer || this.#hasMoved(pane, shell)))
      this.options.panes.update(pane, { drawerOffer: null });
  }

  #offer(pane: Pane): void {
    const { system, store, panes } = this.options;
    const { drawerRunning, drawerOffer } = pane.record;
    if (!panes.isOpen(pane) || (drawerRunning ?? drawerOffer) === null) return;
    const folder = store.blocks.sharedShellOf(pane.id)?.cwd ?? '';
    this.#folders.set(pane, folder);
    if (pane.sharedShell) return;
    const inPlace = system.canEnter(folder);
    panes.update(pane, { drawerRunning: null, drawerOffer: inPlace ? (drawerRunning ?? drawerOffer) : null });
  }
}
