// A child conversation: one run of a provider, whose transcript is a subagent's steps. It has finished when a turn
// ends with no message waiting and no subagent of its own at work.
import { messageOf } from '@shared/errors';
import { Signal } from '@shared/signal';
import type { Usage } from '@shared/transcript';
import { clip } from '../cards/entry';
import type { Failure } from '../providers/adapter';
import type { SubagentEnd } from '../providers/subagent-source';
import { Attempt, type AttemptOwner, type TurnEvents } from '../runs/attempt';
import type { OpenCall } from '../runs/open-calls';
import type { Subagent } from '../subagents/subagent';
import { ASKS_FIRST, mayStandFor } from './modes';

/** More than anyone types during one turn. */
const MAX_WAITING = 20;

/** Without the person's message, the answer might make no sense to the agent that asked. */
const aside = (text: string): string => `[The person wrote to the subagent: ${text}]`;

function causeOf({ text, command, detail }: Failure): string {
  return [text, command && `To fix that, run: ${command}`, detail].filter(Boolean).join('\n');
}

export class Child {
  readonly providerName: string;
  readonly spent = new Signal<Usage>();
  /** Never rejects. */
  readonly ended: Promise<Required<SubagentEnd>>;
  readonly #attempt: Attempt;
  #mode: string | null;
  #modeChecked = false;
  readonly #waiting: string[] = [];
  /** Messages that its provider holds for the next step. */
  #unread = 0;
  /** Each turn's last words, and the person's messages between them. */
  readonly #answer: string[] = [];
  #answeredTo = 0;
  #inTurn = true;
  #delegating = false;

  constructor(
    readonly subagent: Subagent,
    prompt: string,
    mode: string | null,
    owner: AttemptOwner,
  ) {
    this.providerName = owner.providerName();
    this.#mode = mode;
    this.#attempt = new Attempt(subagent.steps, owner, () => ({ mode: this.#mode }), this.#events());
    this.ended = new Promise((resolve) => {
      subagent.ended.on(({ state, text = '' }) => {
        this.#attempt.stop();
        if (this.#waiting.length + this.#unread > 0)
          subagent.steps.add({ kind: 'notice', text: 'It ended before it read your last message.' });
        resolve({ state, text: state === 'finished' ? clip(this.#answer.join('\n\n')) : text });
      });
    });
    subagent.control({ messages: async (text) => this.#hear(text), stop: async () => this.stop() });
    this.#send(prompt);
  }

  get pid(): number | undefined {
    return this.#attempt.run?.pid;
  }

  callsOf(tool: string): OpenCall[] {
    return this.#attempt.callsOf(tool);
  }

  /** Switches to its pane's new mode, or fails if it cannot. `alike` means that the two have the same provider. */
  follow(mode: string | null, alike: boolean): void {
    if (mode === null || mode === this.#mode) return;
    const fail = (why: string): void =>
      this.#fail(`It could not follow its pane into the mode "${mode}": ${why}`);
    if (!alike) return mayStandFor(ASKS_FIRST, mode) ? undefined : fail('it has another provider.');
    this.#mode = mode;
    this.#attempt.run?.session.setMode(mode).catch((error: unknown) => fail(messageOf(error)));
  }

  stop(): void {
    this.subagent.end({ state: 'stopped' });
  }

  #events(): TurnEvents {
    const failed = (failure: Failure): void => this.#fail(causeOf(failure));
    return {
      // A child is never resumed, so its id is not kept.
      conversation: () => undefined,
      describe: () => undefined,
      spent: (usage) => this.spent.emit(usage),
      mode: (mode) => this.#checkMode(mode),
      mayAsk: () => true,
      turnStarted: () => void (this.#inTurn = true),
      turnEnded: (outcome) => {
        if (typeof outcome === 'object') return failed(outcome);
        if (outcome === 'interrupted') return this.stop();
        this.#inTurn = false;
        this.#keepAnswer();
        this.#next();
      },
      delegating: (busy) => {
        this.#delegating = busy;
        this.#next();
      },
      refused: failed,
      failed,
      confused: (failure) => this.subagent.notice(causeOf(failure)),
    };
  }

  /** Checks only the mode that the child starts in. A later change comes from the person's answer to an approval. */
  #checkMode(mode: string): void {
    const wanted = this.#mode;
    if (!this.#modeChecked && wanted !== null && !mayStandFor(mode, wanted))
      this.#fail(`${this.providerName} started in the mode "${mode}", and not in "${wanted}".`);
    this.#modeChecked = true;
  }

  #hear(text: string): void {
    if (this.#waiting.length + this.#unread >= MAX_WAITING)
      throw new Error(`${MAX_WAITING} are already waiting.`);
    const read = (): void => {
      this.#unread--;
      this.#inTurn = true;
      this.#answer.push(aside(text));
    };
    if (this.#waiting.length === 0 && this.#attempt.run?.session.interject?.(text, read)) {
      this.#unread++;
      return;
    }
    this.#waiting.push(text);
    if (this.#inTurn) this.subagent.notice('It will read this when its turn ends.');
    this.#next();
  }

  #keepAnswer(): void {
    const said = this.subagent.steps.last('assistant');
    if (!said || said.id <= this.#answeredTo) return;
    this.#answeredTo = said.id;
    this.#answer.push(said.text);
  }

  #next(): void {
    if (this.#inTurn || this.#unread > 0) return;
    if (this.#waiting.length === 0)
      return this.#delegating ? undefined : this.subagent.end({ state: 'finished' });
    const text = this.#waiting.splice(0).join('\n\n');
    this.#answer.push(aside(text));
    this.#send(text);
  }

  #send(text: string): void {
    this.#inTurn = true;
    this.#attempt.ready
      .then(() => this.#attempt.run?.session.send({ text, inline: [] }))
      .catch((error: unknown) => this.#fail(`Its message could not be sent: ${messageOf(error)}`));
  }

  #fail(text: string): void {
    this.subagent.end({ state: 'failed', text });
  }
}
