// The one check that every keystroke and agent write passes. It is synchronous and has no effects of its own,
// so a caller that checks and then writes leaves no window between the two.
import type { Refusal } from '@shared/api/shells';
import { LEASE_MS, TYPING_MS } from '@shared/limits';

/** Focus and mouse reports come from the terminal, not from typing. */
export type InputKind = 'typing' | 'interrupt' | 'mouse' | 'focus';

const FOCUS_REPORTS = /^(?:\x1b\[[IO])+$/;
const MOUSE_REPORTS = /^(?:\x1b\[<\d+;\d+;\d+[Mm]|\x1b\[M[^]{3})+$/;
/** Ctrl+C, plain or in the kitty keyboard protocol, where Caps Lock adds 64 and Num Lock 128. */
const INTERRUPT = /^(?:\x03|\x1b\[99(?::\d*)*;(?:5|69|133|197)(?::[12])?u)/;

export function inputKind(text: string): InputKind {
  if (INTERRUPT.test(text)) return 'interrupt';
  if (FOCUS_REPORTS.test(text)) return 'focus';
  return MOUSE_REPORTS.test(text) ? 'mouse' : 'typing';
}

export class Gate {
  #leaseEnd = -Infinity;
  #lastKey = -Infinity;
  #takenOver = false;

  constructor(private readonly now: () => number) {}

  get leaseLeftMs(): number {
    return Math.max(0, this.#leaseEnd - this.now());
  }

  get leased(): boolean {
    return this.leaseLeftMs > 0;
  }

  get takenOver(): boolean {
    return this.#takenOver;
  }

  admitPerson(kind: InputKind): Refusal | undefined {
    if (kind === 'focus') return undefined;
    if (kind === 'interrupt') this.release();
    // A click is held off too: in an editor it would move the cursor from under the agent.
    if (this.leased) return 'agent_lease';
    if (kind !== 'mouse') this.#lastKey = this.now();
    return undefined;
  }

  /** Why an agent would be refused now. */
  agentRefusal(): 'human_in_control' | 'human_typing' | undefined {
    if (this.#takenOver) return 'human_in_control';
    return this.now() - this.#lastKey < TYPING_MS ? 'human_typing' : undefined;
  }

  /** Takes or renews the lease, unless the agent is refused. */
  admitAgent(): 'human_in_control' | 'human_typing' | undefined {
    const refusal = this.agentRefusal();
    if (!refusal) this.#leaseEnd = this.now() + LEASE_MS;
    return refusal;
  }

  /** Whether a lease was held. */
  release(): boolean {
    const held = this.leased;
    this.#leaseEnd = -Infinity;
    return held;
  }

  setTakenOver(takenOver: boolean): void {
    this.#takenOver = takenOver;
    if (takenOver) this.release();
    // Handing back says that the person has finished typing.
    else this.#lastKey = -Infinity;
  }
}
