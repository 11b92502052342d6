// Every question that only a person may answer. They are not stored: whoever asked does not outlive Tandem.
import { randomBytes } from 'node:crypto';
import type { ParsedInput } from '@shared/api';
import type { Approval } from '@shared/api/approvals';
import { RequestError } from '@shared/errors';
import type { MachineId, PaneId } from '@shared/ids';
import { Signal } from '@shared/signal';
import type { Pane } from '../panes/pane';
import type { Panes } from '../panes/panes';

export type Request = Omit<Approval, 'id' | 'block_id' | 'asked_ms'>;

export interface Verdict {
  allow: boolean;
  always: boolean;
  /** One for each question. With a refusal, its reason if the person gave one. */
  answers: string[];
}

/** A question is shown in a pane or, while a machine is being connected to, in that machine's place. */
export type Place = Pane | { id: MachineId };

/** Waiting questions in one pane: more than the tools that an agent runs at once. */
const MAX_FOR_A_PANE = 50;
/** Enough that a second answer, however late in practice, is told that it came too late. */
const SETTLED_KEPT = 1000;

export class Approvals {
  readonly asked = new Signal<Approval>();
  readonly #waiting = new Map<string, { approval: Approval; pane: Place; settle(verdict?: Verdict): void }>();
  readonly #ofPane = new WeakMap<Place, readonly Approval[]>();
  readonly #settled = new Map<string, Place>();

  constructor(
    panes: Panes,
    private readonly changed: Signal,
  ) {
    panes.closed.on((pane) => {
      for (const { id } of this.of(pane)) this.#waiting.get(id)?.settle();
      for (const [id, its] of this.#settled) if (its === pane) this.#settled.delete(id);
    });
  }

  /** What the pane is waiting for the person to answer, oldest first. */
  of(pane: Place): readonly Approval[] {
    return this.#ofPane.get(pane) ?? [];
  }

  /** Oldest first. */
  list(visible: (place: Place) => boolean): Approval[] {
    return [...this.#waiting.values()].filter(({ pane }) => visible(pane)).map(({ approval }) => approval);
  }

  /** There is no verdict if the question is withdrawn, by `withdrawn` or by its pane closing. */
  ask(pane: Place, request: Request, withdrawn?: AbortSignal): Promise<Verdict | undefined> {
    if (withdrawn?.aborted) return Promise.resolve(undefined);
    if (this.of(pane).length >= MAX_FOR_A_PANE)
      return Promise.resolve({
        allow: false,
        always: false,
        answers: ['Too many questions already wait for the person.'],
      });
    // Short, because people type it after `tandem approvals allow`.
    const id = randomBytes(4).toString('hex');
    const approval: Approval = { ...request, id, block_id: pane.id as PaneId, asked_ms: Date.now() };
    return new Promise((resolve) => {
      const withdraw = (): void => settle();
      const settle = (verdict?: Verdict): void => {
        withdrawn?.removeEventListener('abort', withdraw);
        this.#waiting.delete(id);
        this.#settled.set(id, pane);
        const [oldest = ''] = this.#settled.keys();
        if (this.#settled.size > SETTLED_KEPT) this.#settled.delete(oldest);
        this.#ofPane.set(
          pane,
          this.of(pane).filter((other) => other !== approval),
        );
        resolve(verdict);
        this.changed.emit();
      };
      withdrawn?.addEventListener('abort', withdraw);
      this.#waiting.set(id, { approval, pane, settle });
      this.#ofPane.set(pane, [...this.of(pane), approval]);
      this.asked.emit(approval);
      this.changed.emit();
    });
  }

  /** The first answer wins. */
  answer(
    { id, allow, always = false, answer = [] }: ParsedInput<'approvals.answer'>,
    visible: (place: Place) => boolean,
  ): void {
    const waiting = this.#waiting.get(id);
    const pane = waiting?.pane ?? this.#settled.get(id);
    if (!pane || !visible(pane)) throw new RequestError(404, `There is no approval ${id}.`);
    if (!waiting) throw new RequestError(409, 'That has already been answered or withdrawn.');
    const { approval } = waiting;
    const secret = approval.kind === 'secret';
    const answers = [answer].flat().filter((text) => (secret ? text : text.trim()) !== '');
    if (allow && secret && (answers.length !== 1 || /[\r\n]/.test(answers.join(''))))
      throw new RequestError(400, 'answer: give what ssh asks for, on one line.');
    const wanted = approval.questions?.length;
    if (allow && wanted && answers.length !== wanted)
      throw new RequestError(400, `answer: give one for each question, which makes ${wanted}.`);
    if (always && !allow)
      throw new RequestError(400, 'always: only an answer that allows can be remembered.');
    if (always && !approval.always)
      throw new RequestError(400, 'always: this can be allowed only once at a time.');
    waiting.settle({ allow, always, answers });
  }
}
