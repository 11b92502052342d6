// Walks an XML entry of a zip as it inflates. saxes expands no entity that a document declares, and fetches nothing.
import { SaxesParser } from 'saxes';
import { DAMAGED, Unreadable } from './unreadable.ts';
import type { Zip } from './zip.ts';

/** Tables within text boxes within tables come to a few dozen. */
const DEPTH = 500;

/** Writers choose their own prefixes, so names go without. */
const local = (name: string): string => name.slice(name.indexOf(':') + 1);

export class Element {
  readonly name: string;
  /** Filled only within an element that is taken whole. */
  readonly children: Element[] = [];
  text = '';

  constructor(
    name: string,
    private readonly attributes: Record<string, string>,
    readonly parent: Element | undefined,
  ) {
    this.name = local(name);
  }

  /** One with a prefix comes before one without, as a slide's `r:id` does before its `id`. */
  get(name: string): string | undefined {
    for (const key in this.attributes) if (key !== name && local(key) === name) return this.attributes[key];
    return this.attributes[name];
  }

  child(name: string): Element | undefined {
    return this.children.find((child) => child.name === name);
  }

  all(name: string): Element[] {
    return this.children.filter((child) => child.name === name);
  }

  /** Whether a switch such as `<strike/>` or `<strike val="0"/>` is on. */
  get on(): boolean {
    return !/^(0|false|off)$/.test(this.get('val') ?? '');
  }

  /** A whole number from 0 to `most`. */
  count(name: string, fallback: number, most = Number.MAX_SAFE_INTEGER): number {
    const value = this.get(name) ?? '';
    return /^\d+$/.test(value) ? Math.min(Number(value), most) : fallback;
  }
}

/** To leave out what an element holds, something to do at its end, or to be called then with its children filled in. */
export type Visit = 'skip' | (() => void) | { whole(): void } | undefined | void;

export interface Visitor {
  open(element: Element): Visit;
  text?(text: string, element: Element): void;
  /** Asked between chunks, to stop early. */
  done?(): boolean;
}

export async function walk(zip: Zip, name: string, visitor: Visitor): Promise<void> {
  const parser = new SaxesParser({ position: false, xmlns: false });
  const visits: Visit[] = [];
  let current: Element | undefined;
  /** How many elements are open within one that is taken whole, itself included. */
  let gathering = 0;
  const skipping = (): boolean => visits.at(-1) === 'skip';
  const text = (value: string): void => {
    if (current && gathering > 0) current.text += value;
    else if (current && !skipping()) visitor.text?.(value, current);
  };
  parser.on('opentag', (tag) => {
    if (visits.length >= DEPTH) throw new Unreadable(DAMAGED);
    current = new Element(tag.name, tag.attributes, current);
    if (gathering > 0) current.parent?.children.push(current);
    const visit = gathering > 0 ? undefined : skipping() ? 'skip' : visitor.open(current);
    if (gathering > 0 || typeof visit === 'object') gathering++;
    visits.push(visit);
  });
  parser.on('closetag', () => {
    const visit = visits.pop();
    if (gathering > 0) gathering--;
    if (typeof visit === 'function') visit();
    if (typeof visit === 'object') visit.whole();
    current = current?.parent;
  });
  parser.on('text', text);
  parser.on('cdata', text);
  parser.on('error', () => {
    throw new Unreadable(DAMAGED);
  });

  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of zip.read(name)) {
    decoder ??= new TextDecoder({ fffe: 'utf-16le', feff: 'utf-16be' }[chunk.toString('hex', 0, 2)]);
    parser.write(decoder.decode(chunk, { stream: true }));
    if (visitor.done?.()) return;
  }
  parser.close();
}
