// Whose turn it is at a shared shell. An agent types only when the person is not, and one call at a time.
import type { RunState } from '@shared/api/commands';
import { Signal } from '@shared/signal';
import { nextSignal } from '@system/next-signal';
import type { Shell } from '../shells/shell';
import type { Attention } from './attention';
import { Drafts } from './draft';

export type Obstacle = Extract<
  RunState,
  'busy' | 'draft' | 'human_typing' | 'human_in_control' | 'unintegrated' | 'exited'
>;

/** An Enter at the prompt shows its effect within this, unless it was on an empty line in a shell that marks none. */
const SUBMIT_MS = 500;
/** bash marks every line that it is given, and a line editor such as ble.sh can take this long over one. */
const BASH_SUBMIT_MS = 2000;
/** Keys typed ahead of a prompt are read within this of its being drawn. */
const TYPE_AHEAD_MS = 50;
/** How long a prompt is waited for after a command has ended. Themes that ask git can take seconds. */
const PROMPT_MS = 10_000;
/** Raw keys wait less, since a profile that is asking something needs them to get to a prompt at all. */
const KEYS_PROMPT_MS = 3000;

/** How long until the shell has acted on the last Enter at its prompt. */
export function unsettledMs({ commands, integration }: Shell): number {
  const limit = integration?.dialect === 'bash' && commands.abilities.starts ? BASH_SUBMIT_MS : SUBMIT_MS;
  return commands.submittedAt === undefined
    ? 0
    : Math.max(0, commands.submittedAt + limit - performance.now());
}

export class Turns {
  /** Something has happened that may change an answer. */
  readonly stirred = new Signal();
  readonly #drafts: Drafts;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly shell: Shell,
    private readonly attention: Attention,
  ) {
    this.#drafts = new Drafts(shell);
    const sources = [
      shell.printed,
      shell.typed,
      shell.changed,
      shell.stopped,
      shell.commands.changed,
      attention.changed,
    ];
    for (const source of sources) source.on(() => this.stirred.emit());
  }

  /** Runs `work` when every earlier call has done its typing. */
  take<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = Promise.allSettled([result]);
    return result;
  }

  /**
   * Calls `write` once nothing stands in the way of a new command, in the same synchronous step as the last check.
   * It waits for a prompt that is on its way, and for nothing else.
   */
  async forCommand(write: () => void, deadline: number, abort?: AbortSignal): Promise<Obstacle | undefined> {
    const patience = performance.now() + PROMPT_MS;
    const unwatch = this.attention.watch();
    try {
      for (;;) {
        const { phase, sending, strandedOnAlternate } = this.shell.commands;
        const obstacle = this.#personOrExit();
        if (obstacle) return obstacle;
        if (!this.shell.integration || this.attention.question?.wanting === 'lost') return 'unintegrated';
        if (sending || abort?.aborted) return 'busy';
        if (phase !== 'starting' && this.shell.state.disconnected) return 'busy';
        if (this.shell.catchingUp && phase !== 'starting') {
          if (performance.now() >= patience) return 'busy';
          await nextSignal([this.stirred], patience - performance.now(), abort);
          continue;
        }
        if (phase === 'running')
          return (await this.attention.confirm())?.wanting === 'lost' ? 'unintegrated' : 'busy';
        if (phase === 'starting' || phase === 'ending') {
          const left = (phase === 'starting' ? Math.max(deadline, patience) : patience) - performance.now();
          if (left <= 0 || this.attention.question) return 'busy';
          await nextSignal([this.stirred], left, abort);
        } else if (this.shell.output.screen.modes.alternate && !strandedOnAlternate) return 'busy';
        else if (!this.#drafts.possible('anyone')) {
          write();
          return undefined;
        } else if (await this.#findDraft()) return this.#personOrExit() ?? 'draft';
      }
    } finally {
      unwatch();
    }
  }

  /** The same for raw keys, which may go into any program, and may continue the agent's own line. */
  async forKeys<T>(write: () => T): Promise<T | 'draft'> {
    // Keys sent ahead of a prompt are echoed twice, and some shells throw them away.
    const patience = performance.now() + KEYS_PROMPT_MS;
    const unwatch = this.attention.watch();
    // What has the terminal of a shell on trial may be the person's own tmux, so that wait has no limit of its own.
    while (this.#promptIsComing() && (this.shell.onTrial || performance.now() < patience))
      await nextSignal([this.stirred], this.shell.onTrial ? KEYS_PROMPT_MS : patience - performance.now());
    unwatch();
    while (!this.#personOrExit() && this.#drafts.possible('person')) {
      if ((await this.#findDraft()) && !this.#personOrExit()) return 'draft';
    }
    return write();
  }

  #promptIsComing(): boolean {
    const { running, integration, commands, onTrial, state } = this.shell;
    if (state.disconnected) return false;
    const between =
      onTrial ||
      commands.phase === 'ending' ||
      (commands.phase === 'starting' && commands.keystrokes.serial === 0);
    return running && integration !== undefined && between && !this.attention.question;
  }

  #personOrExit(): Obstacle | undefined {
    return this.shell.running ? this.shell.agentRefusal : 'exited';
  }

  /** False also when it is too soon to ask, in which case it has waited, and the caller looks again. */
  async #findDraft(): Promise<boolean> {
    // The private key must reach the line editor, and not a command that is just starting.
    const wait = Math.max(unsettledMs(this.shell), TYPE_AHEAD_MS - this.attention.sinceMarkMs);
    if (wait <= 0) return (await this.#drafts.exists()) && this.#drafts.possible('anyone');
    await nextSignal([this.shell.commands.changed, this.shell.stopped], wait);
    return false;
  }
}
