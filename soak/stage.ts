// What every act has to work with: the app, a phone, two panes that last the whole run, and the usual moves.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { VIEWER_SNAPSHOT_BYTES } from '../src/shared/limits.ts';
import { type Client, pairDevice } from '../test/support/client.ts';
import { screenShows, until } from '../test/support/wait.ts';
import type { App } from './app.ts';
import type { Dice } from './dice.ts';
import type { Far } from './far.ts';
import type { Ledger } from './ledger.ts';
import { Project } from './project.ts';
import { startedWith } from './system.ts';
import { Viewer } from './viewer.ts';

export type Act = (stage: Stage, dice: Dice) => Promise<void>;

/** A screen that ends at the empty prompt. */
export const PROMPT = /(^|\n)\$$/;

export class Stage {
  readonly app: App;
  readonly ledger: Ledger;
  /** A paired device that may type, over TLS. */
  phone!: Client;
  /** The terminal pane that the window shows between acts. */
  front!: string;
  /** The agent pane whose shared shell takes the large floods. */
  flooded!: string;
  /** When this run of the app had its renderer killed. */
  rendererKills: number[] = [];
  /** Another machine, which stays in the app's list for the whole of a run that has one. */
  far: Far | undefined;
  #project: Project | undefined;
  #working: Promise<unknown> = Promise.resolve();
  /** Reopen undoes the last closing, whoever made it, so closings take turns. */
  #closing: Promise<unknown> = Promise.resolve();

  constructor(app: App, ledger: Ledger) {
    this.app = app;
    this.ledger = ledger;
  }

  get owner(): Client {
    return this.app.owner;
  }

  get project(): Project {
    return (this.#project ??= new Project(this));
  }

  /** Acts take turns with the repository, and each leaves it with no worktree. */
  withProject(work: (project: Project) => Promise<void>): Promise<void> {
    const result = this.#working.then(async () => {
      await work(this.project);
      await this.project.clear();
    });
    this.#working = result;
    return result;
  }

  async set(): Promise<void> {
    await this.app.start();
    await this.owner.post('app/welcome', { show: false });
    this.front = (await this.app.inspector.focusedShell())!;
    this.phone = (await pairDevice(this.owner, 'type')).client;
    this.flooded = await this.open({ view: 'agent' });
    await this.shows(this.front, PROMPT);
  }

  /** Opens a pane in a tab that does not show. */
  async open(request: {
    view: 'term' | 'agent';
    provider?: string;
    durable?: boolean;
    command?: string[];
  }): Promise<string> {
    const { block_id } = await this.owner.post('panes', { ...request, cwd: this.app.home, focus: false });
    this.ledger.did(request.durable ? 'panes opened, durable' : 'panes opened');
    if (request.view === 'term' && !request.command) await this.shows(block_id, PROMPT);
    return block_id;
  }

  /** An agent pane, its agent, and its shared shell at a prompt. */
  async openShared(): Promise<{ pane: string; agent: Client; shell_id: string }> {
    const pane = await this.open({ view: 'agent' });
    const agent = await this.agentOf(pane);
    const { shell_id } = await agent.post('ptyshell/create', {});
    await this.shows(shell_id, PROMPT);
    return { pane, agent, shell_id };
  }

  async close(pane: string): Promise<void> {
    await this.#inTurn(() => this.owner.delete(`panes/${pane}`));
    this.ledger.did('panes closed');
    await this.ledger.becomes(7, 'no process outlives its pane', async () => [
      startedWith('TANDEM_PANE', pane),
      [],
    ]);
  }

  /** Gives the pane that came back. Reopen shows it, so this must not overlap an act that needs the window. */
  closeAndReopen(pane: string): Promise<string> {
    return this.#inTurn(async () => {
      await this.owner.delete(`panes/${pane}`);
      this.ledger.did('panes reopened');
      return (await this.owner.post('panes/reopen')).block_id;
    });
  }

  /** Discarding closes the worktree's panes. */
  async discard(worktree: string): Promise<void> {
    await this.#inTurn(() => this.owner.post(`worktrees/${worktree}/discard`));
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#closing.then(work);
    this.#closing = Promise.allSettled([result]);
    return result;
  }

  async agentOf(pane: string): Promise<Client> {
    return this.owner.as((await this.owner.post(`panes/${pane}/token`)).token);
  }

  /** Types as the person, where nothing should refuse it. */
  async type(shell: string, text: string): Promise<void> {
    const answer = await this.owner.post(`shells/${shell}/keys`, { text });
    this.ledger.same(2, 'the person may type while no agent does', answer, { written: true });
  }

  shows(shell: string, wanted: string | RegExp): Promise<string> {
    return screenShows(this.owner, shell, wanted);
  }

  async lines(shell: string): Promise<string[]> {
    return (await this.owner.get(`shells/${shell}/screen`)).lines;
  }

  /** A file in HOME, or nothing if no shell has written it yet. */
  read(name: string): string {
    const path = join(this.app.home, name);
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  }

  /** Shows a terminal pane in the window, with the keyboard. */
  async show(pane: string): Promise<void> {
    await this.owner.post(`panes/${pane}/focus`);
    await this.windowAgrees(pane);
  }

  windowAgrees(shell: string): Promise<void> {
    const { inspector } = this.app;
    return this.ledger.becomes(4, "the window ends on the shell's screen", async () => [
      { focused: await inspector.focusedShell(), lines: await inspector.drawn(shell) },
      { focused: shell, lines: await this.lines(shell) },
    ]);
  }

  /** Joins as the phone, and waits for the first snapshot. */
  async watch(shell: string): Promise<Viewer> {
    const viewer = await new Viewer(
      this.phone,
      `/agentmux/viewer/terminals/${shell}/feed`,
      this.ledger,
    ).connect();
    await until(
      () => viewer.joined,
      Boolean,
      () => 'A viewer got no snapshot.',
    );
    this.ledger.did('viewers joined');
    return viewer;
  }

  /** Checks all that a viewer was sent, and hangs up. */
  async seeOut(viewer: Viewer, shell: string): Promise<void> {
    await this.ledger.becomes(4, "a viewer ends on the shell's screen", async () => {
      const seen = await viewer.screen();
      if (viewer.exitCode === undefined) return [seen, await this.lines(shell)];
      // A feed ends at the exit, and the window may show that pane and resize it afterwards.
      const { lines } = await this.owner.get(`shells/${shell}/screen?scrollback=${seen.length}`);
      return [seen, lines.slice(-seen.length)];
    });
    viewer.vanish();
    this.ledger.same(4, "a viewer's offsets are contiguous", viewer.jumps, []);
    const { largestSnapshot } = viewer;
    this.ledger.holds(
      9,
      "a viewer's snapshot fits its limit",
      largestSnapshot <= VIEWER_SNAPSHOT_BYTES,
      largestSnapshot,
    );
  }
}
