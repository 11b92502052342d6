// After a restart or Reopen, a shell stands in for an agent's text interface. This puts the agent back, in its
// conversation, when the person shows its pane or sends to it. Nothing is sent to the agent for that.
import { messageOf, RequestError } from '@shared/errors';
import type { Signal } from '@shared/signal';
import { nextSignal } from '@system/next-signal';
import type { Typist } from '../../terminal/input/typist';
import type { ShellSetup } from '../../terminal/setup/shell-setup';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import type { Restoring } from '../../workspace/panes/restoring';
import type { Statuses } from '../../workspace/panes/statuses';
import type { Terminals } from '../../workspace/panes/terminals';
import type { Tracker } from '../../workspace/panes/tracker';
import { isAtEmptyBox, pasteMessage } from './paste';

export interface ResumptionsOptions {
  panes: Panes;
  restoring: Restoring;
  shellSetup: ShellSetup;
  statuses: Statuses;
  terminals: Terminals;
  tracker: Tracker;
  changed: Signal;
}

/** Several agents that start at once, on a busy machine, draw their message boxes within this. */
const READY_MS = 30_000;
const LOOK_MS = 200;

export class Resumptions {
  readonly #starting = new WeakMap<Pane, Promise<void>>();
  /** Their agents could not be resumed. The shell is then the person's to use, and the pane offers Resume. */
  readonly #failed = new WeakSet<Pane>();
  /** The person has typed into that shell. Until then, each message tries to resume the agent again. */
  readonly #usingShell = new WeakSet<Pane>();
  /** Their agents have been resumed, and have not been seen to take a message yet. */
  readonly #warming = new WeakSet<Pane>();

  constructor(private readonly options: ResumptionsOptions) {
    options.panes.shown.on((pane) => void this.wake(pane).catch(() => undefined));
  }

  isDormant(pane: Pane): boolean {
    const { view, provider, command } = pane.record;
    return view === 'term' && provider !== null && !command && !this.#failed.has(pane);
  }

  /** Resolves once a dormant agent's process is there. If that cannot be, the pane's status says why too. */
  async wake(pane: Pane): Promise<void> {
    if (!this.isDormant(pane)) return;
    try {
      await this.resume(pane);
    } catch (error) {
      this.#failed.add(pane);
      pane.shell?.typed.on(() => this.#usingShell.add(pane));
      this.options.statuses.set(pane, 'failed', messageOf(error), { aside: true });
      this.options.changed.emit();
      throw error;
    }
  }

  /** As `wake`, but also waits until the agent can be typed to, since it drops or mangles keys that come sooner. */
  async ready(pane: Pane): Promise<void> {
    const { statuses } = this.options;
    const asks = (): boolean => statuses.reported(pane).status === 'needs_input';
    const askedBefore = !this.isDormant(pane) && asks();
    await this.wake(pane);
    const { shell } = pane;
    if (!shell?.running || !this.#warming.has(pane) || askedBefore) return;
    const giveUp = performance.now() + READY_MS;
    const starting = (): boolean =>
      this.#warming.has(pane) && shell.running && !isAtEmptyBox(pane) && !asks();
    while (starting() && performance.now() < giveUp)
      await nextSignal([shell.printed, shell.stopped], LOOK_MS);
    this.#warming.delete(pane);
    // The text was not written as an answer to this question, and its Enter would give one.
    if (asks()) throw new RequestError(409, 'The agent has been resumed, and is asking you something first.');
  }

  /** As `ready`, for a whole message, which the shell that a failure has left would run as a command. */
  readyForMessage(pane: Pane): Promise<void> {
    if (!this.#usingShell.has(pane)) this.#failed.delete(pane);
    return this.ready(pane);
  }

  /** Gives the agent a message, as `pasteMessage` does, after resuming it if need be. */
  async tell(pane: Pane, text: string, by: Typist, pasted = (): void => undefined): Promise<void> {
    await this.readyForMessage(pane);
    await pasteMessage(this.options.statuses, pane, text, by, pasted);
  }

  resume(pane: Pane): Promise<void> {
    const starting = this.#starting.get(pane) ?? this.#start(pane).finally(() => this.#starting.delete(pane));
    this.#starting.set(pane, starting);
    return starting;
  }

  async #start(pane: Pane): Promise<void> {
    const { panes, restoring, shellSetup, terminals, tracker } = this.options;
    restoring.start(pane.id);
    await shellSetup.commandEnvironment();
    // Only a shell that the person has been left with can be running something of theirs.
    if (this.#failed.has(pane)) await tracker.refresh(pane);
    const { provider } = panes.stillOpen(pane).record;
    const program = this.#failed.has(pane) && tracker.foregroundOf(pane);
    if (program) throw new RequestError(409, `${program.name} is running in that pane; end it first.`);
    if (provider === null) return;
    terminals.resumeAgent(pane, provider);
    this.#failed.delete(pane);
    this.#warming.add(pane);
    // Once the person types there, they can see for themselves what state it is in.
    pane.shell?.typed.on(() => this.#warming.delete(pane));
  }
}
