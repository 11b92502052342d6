// Lays out paragraphs, tables and asides as lines. A method that begins one returns the function that ends it.
import type { Output } from './output.ts';

export class Prose {
  /** Marks that wait for text, so that an empty paragraph or aside leaves nothing. */
  #title: string | undefined;
  #prefix = '';
  #asides: string[] = [];
  #gap = '';
  #lineStarted = false;
  /** How many rows and asides are open. In one, a new paragraph stays on the same line. */
  #inline = 0;
  #atOpening = false;

  constructor(private readonly output: Output) {}

  /** A heading that appears only if text follows. */
  section(title: string | undefined): void {
    this.break();
    this.#title = title;
  }

  /** What the paragraph's text starts with, such as a bullet. */
  prefix(text: string): void {
    this.#prefix = text;
  }

  text(text: string): void {
    if (!text) return;
    this.#put(
      this.#gap + this.#prefix + this.#asides.join('') + (this.#inline ? text.replaceAll('\n', ' ') : text),
    );
    this.#gap = this.#prefix = '';
    this.#asides = [];
    this.#atOpening = false;
  }

  break(): void {
    if (this.#inline > 0) {
      if (!this.#atOpening) this.#gap = ' ';
    } else if (this.#lineStarted) {
      this.output.write('\n');
      this.#lineStarted = false;
      this.#gap = '';
    }
  }

  paragraph(): () => void {
    this.break();
    return () => {
      this.#prefix = '';
      this.break();
    };
  }

  row(): () => void {
    this.break();
    this.#put(`${this.#gap}|`);
    this.#inline++;
    return () => {
      this.#inline--;
      this.break();
    };
  }

  /** `span` is the number of columns that it takes up. */
  cell(span: () => number = () => 1): () => void {
    this.#gap = ' ';
    return () => {
      this.#gap = '';
      this.#atOpening = false;
      this.#put(' |'.repeat(span()));
    };
  }

  aside(label: string): () => void {
    this.#asides.push(`[${label}: `);
    this.#inline++;
    this.#atOpening = true;
    return () => {
      this.#inline--;
      this.#atOpening = false;
      if (this.#asides.pop() !== undefined) return;
      this.#gap = '';
      this.#put(']');
    };
  }

  /** An aside on a line of its own. */
  note(label: string): () => void {
    this.break();
    const end = this.aside(label);
    return () => {
      end();
      this.break();
    };
  }

  #put(text: string): void {
    if (this.#title !== undefined) this.output.heading(this.#title);
    this.#title = undefined;
    this.output.write(text);
    this.#lineStarted = true;
  }
}
