// What the soak did and checked. A check that fails throws, with its rule and what was seen.
import { inspect, isDeepStrictEqual } from 'node:util';
import { until } from '../test/support/wait.ts';

/** As docs/architecture.md numbers them. */
const RULES = {
  1: 'One claim',
  2: 'One gate',
  3: 'One responder',
  4: 'Every byte has an offset',
  5: 'Slow viewers slow nobody',
  6: 'One size',
  7: 'Nothing is left running',
  8: 'Keystrokes are never stored',
  9: 'Everything is bounded',
  10: 'Unknown is an answer',
  11: 'Nothing is deleted on a guess',
  12: 'A pane is the same pane',
  13: 'A message arrives once',
  14: 'Erase erases',
  15: 'Work is never lost',
  16: 'An event is listed once',
  17: 'A machine comes back',
  18: 'A key arrives once',
} as const;
type Rule = keyof typeof RULES;

const show = (value: unknown) => inspect(value, { depth: 4, maxStringLength: 3000, breakLength: 120 });
const broken = (rule: Rule, claim: string, detail: string) =>
  `Rule ${rule} (${RULES[rule]}) is broken. It should hold that ${claim}.\n${detail}`;
const difference = (seen: unknown, wanted: unknown) => `Wanted: ${show(wanted)}\nSaw: ${show(seen)}`;
const row = (count: number, what: string) => `${Math.round(count).toLocaleString('en').padStart(9)}  ${what}`;

export class Ledger {
  readonly #done = new Map<string, number>();
  readonly #checked = new Map<string, number>();

  did(what: string, count = 1): void {
    this.#done.set(what, (this.#done.get(what) ?? 0) + count);
  }

  holds(rule: Rule, claim: string, held: boolean, seen: unknown): void {
    if (!held) throw new Error(broken(rule, claim, `Saw: ${show(seen)}`));
    this.#count(rule);
  }

  same(rule: Rule, claim: string, seen: unknown, wanted: unknown): void {
    if (!isDeepStrictEqual(seen, wanted)) throw new Error(broken(rule, claim, difference(seen, wanted)));
    this.#count(rule);
  }

  /** For what takes a moment: `look` gives what is seen and what is wanted, until they are the same. */
  async becomes(rule: Rule, claim: string, look: () => Promise<[unknown, unknown]>): Promise<void> {
    await until(
      look,
      (pair) => isDeepStrictEqual(...pair),
      (pair) => broken(rule, claim, difference(...pair)),
    );
    this.#count(rule);
  }

  get uncheckedRules(): string[] {
    return Object.values(RULES).filter((name) => !this.#checked.has(name));
  }

  report(): string {
    const done = [...this.#done.keys()].toSorted().map((what) => row(this.#done.get(what)!, what));
    const checked = Object.entries(RULES).map(([rule, name]) =>
      row(this.#checked.get(name) ?? 0, `${rule}. ${name}`),
    );
    return ['Did', ...done, 'Checked', ...checked].join('\n');
  }

  #count(rule: Rule): void {
    this.#checked.set(RULES[rule], (this.#checked.get(RULES[rule]) ?? 0) + 1);
  }
}
