// Ligatures: runs of symbols are drawn as one piece of text, and the font joins what it can.
import type { Terminal } from '@xterm/xterm';

/** The longest ligature that fonts have is shorter than this, and a ruled line is not worth one wide glyph. */
const RUN = /(?<![!#$%&*+\-./:;<=>?@\\^_|~])[!#$%&*+\-./:;<=>?@\\^_|~]{2,6}(?![!#$%&*+\-./:;<=>?@\\^_|~])/g;

/** Gives what turns them off again. */
export function joinLigatures(terminal: Terminal): () => void {
  const joiner = terminal.registerCharacterJoiner((text) =>
    [...text.matchAll(RUN)].map(({ 0: run, index }) => [index, index + run.length]),
  );
  terminal.element?.classList.add('ligatures');
  return () => {
    terminal.element?.classList.remove('ligatures');
    terminal.deregisterCharacterJoiner(joiner);
  };
}
