// What an OpenDocument file's frames hold besides text: equations, which are read, and what is only marked.
import { posix } from 'node:path';
import { mathMlEquation } from './equations.ts';
import type { Output } from './output.ts';
import { ENCRYPTED, Unreadable } from './unreadable.ts';
import { type Element, type Visit, walk } from './xml.ts';
import type { Zip } from './zip.ts';

const MANIFEST = 'META-INF/manifest.xml';

const folderOf = (path = ''): string => posix.join(path, '/');

export class OdfObjects {
  /** Each embedded document's media type, by its folder. */
  readonly #types = new Map<string, string | undefined>();
  readonly #equations = new Map<string, string>();
  /** A frame's first child is what it shows. The others stand in for that in simpler readers. */
  readonly #filled = new WeakSet<Element>();

  constructor(private readonly output: Output) {}

  async load(zip: Zip): Promise<void> {
    if (!zip.has(MANIFEST)) return;
    await walk(zip, MANIFEST, {
      open: (element) => {
        if (element.name === 'encryption-data') throw new Unreadable(ENCRYPTED);
        this.#types.set(folderOf(element.get('full-path')), element.get('media-type'));
      },
    });
    for (const [folder, type] of this.#types) {
      const part = `${folder}content.xml`;
      if (!type?.endsWith('.formula') || !zip.has(part)) continue;
      await walk(zip, part, {
        open: (math) => ({ whole: () => this.#equations.set(folder, mathMlEquation(math)) }),
      });
    }
  }

  /** Gives `put` the text for an object. Undefined for any other element. */
  visit(element: Element, put: (text: string) => void): Visit {
    const { name, parent } = element;
    if (name === 'control') put(this.output.leaveOut('form field'));
    if (parent?.name !== 'frame') return undefined;
    if (name === 'title' || name === 'desc')
      return { whole: () => put(element.text.trim() && `[description: ${element.text.trim()}]`) };
    const first = !this.#filled.has(parent);
    this.#filled.add(parent);
    if (!['image', 'object', 'object-ole', 'plugin'].includes(name)) return undefined;
    return first ? { whole: () => put(this.#textOf(element)) } : 'skip';
  }

  #textOf(object: Element): string {
    if (object.name === 'image') return this.output.leaveOut('picture');
    const math = object.child('math');
    const folder = folderOf(object.get('href'));
    const kind = this.#types.get(folder)?.endsWith('.chart') ? 'chart' : 'embedded object';
    return math ? mathMlEquation(math) : (this.#equations.get(folder) ?? this.output.leaveOut(kind));
  }
}
