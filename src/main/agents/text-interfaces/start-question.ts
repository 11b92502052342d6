// Some CLIs report nothing while they ask for a login or for trust in a folder, as they may in every new worktree.
// So the screen is read for those questions, for a while after the start.
import type { Shell } from '../../terminal/shells/shell';

/** Soon enough for a person, and rare enough to cost nothing. */
const LOOK_EVERY_MS = 400;
/** From the start, or the last such question. Allows for a very busy machine. */
const WATCH_MS = 60_000;

/** `tell` hears true at each look that finds the question, and false once when it has gone. */
export function watchForQuestion(shell: Shell, question: RegExp, tell: (asking: boolean) => void): void {
  let asking = false;
  let looksLeft = WATCH_MS / LOOK_EVERY_MS;
  const timer = setInterval(() => {
    const asked = asking;
    asking = question.test(shell.output.screen.text().lines.join('\n').trimEnd());
    if (asking || asked) tell(asking);
    looksLeft = asking ? WATCH_MS / LOOK_EVERY_MS : looksLeft - 1;
    if (looksLeft <= 0) clearInterval(timer);
  }, LOOK_EVERY_MS);
  shell.stopped.on(() => clearInterval(timer));
}
