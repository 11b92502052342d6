// Answers queries that tmux leaves unanswered, such as that for the kitty keyboard's flags.
// Tandem hears of a query only after tmux has, so it answers only a program that can be seen to be waiting still.
import { setTimeout as delay } from 'node:timers/promises';
import { hasStoppedWaiting, type Sight } from '@system/processes/sight';
import { isBareShell } from '@system/programs';
import type { Integration } from '../hooks/inject';
import type { Durability, Transport } from '../transport';

/** The parts of a `Shell` that tell whether its program is still waiting. */
interface AskingShell extends Pick<Transport, 'pid' | 'device'> {
  readonly durability: Durability | undefined;
  readonly integration: Integration | undefined;
  readonly commands: { readonly editing: boolean };
  readonly running: boolean;
  readonly late: boolean;
  readonly heldBytes: number;
  look(quietMs: number): Promise<Sight>;
}

/** Room for a few queries. */
const TAIL_BYTES = 64;
/** A program that ends its queries with one that tmux answers prints that within this, and reads no further. */
const QUIET_MS = 25;
/** A program that has waited this long in silence may have given up, and be reading keys. */
const STALE_MS = 1000;

export class DurableAnswers {
  /** The screen's answers to those queries, in the output that is being parsed. */
  #given: string[] = [];
  /** The answers to the queries with which the output ends so far. */
  #owed: string[] = [];

  constructor(
    private readonly shell: AskingShell,
    private readonly write: (text: string) => void,
  ) {}

  offer(answer: string): void {
    if (this.shell.durability?.unanswered.some((query) => query.answer.test(answer)))
      this.#given.push(answer);
  }

  /** Call it after each piece of output. Anything that follows a query shows that the program has moved on. */
  follow(bytes: Buffer): void {
    const [given, earlier] = [this.#given, this.#owed];
    this.#given = [];
    this.#owed = [];
    if (given.length === 0 || this.shell.late) return;
    const anyQuery = (this.shell.durability?.unanswered ?? []).map(({ asks }) => asks.source).join('|');
    const [last = ''] =
      new RegExp(`(?:${anyQuery})+$`).exec(bytes.subarray(-TAIL_BYTES).toString('latin1')) ?? [];
    const count = last.match(new RegExp(anyQuery, 'g'))?.length ?? 0;
    const answers = given.slice(Math.max(0, given.length - count));
    if (answers.length === 0) return;
    this.#owed = [...(last.length === bytes.length ? earlier : []), ...answers];
    void this.#answerIfAwaited(this.#owed);
  }

  async #answerIfAwaited(owed: string[]): Promise<void> {
    const { shell } = this;
    const staleAt = performance.now() + STALE_MS;
    const stands = (): boolean =>
      owed === this.#owed && shell.running && shell.heldBytes === 0 && performance.now() < staleAt;
    while (stands() && !shell.commands.editing) {
      const [{ foreground, wait, mode }] = await Promise.all([shell.look(0), delay(QUIET_MS)]);
      // A line editor reads the terminal just as an asker does.
      if (!foreground || isBareShell(foreground) || (shell.integration && foreground.pid === shell.pid))
        return;
      if (wait === 'no') continue;
      // The look took a while, so the last check is in the same step as the write.
      const waits = mode?.canonical === false && stands() && !hasStoppedWaiting(foreground.pid, shell.device);
      if (waits) this.write(owed.splice(0).join(''));
      return;
    }
  }
}
