// Gives a message to an agent in its text interface, as the person would: one paste into its empty box, and Enter.
import { setTimeout as sleep } from 'node:timers/promises';
import { RequestError } from '@shared/errors';
import { KnownProvider, providerName } from '@shared/providers';
import { nextSignal } from '@system/next-signal';
import type { Typist } from '../../terminal/input/typist';
import { KEY_PAUSE_MS } from '../../terminal/shells/agent-input';
import type { Pane } from '../../workspace/panes/pane';
import type { Statuses } from '../../workspace/panes/statuses';
import { INTEGRATIONS } from '../providers';

/** Keys that were just typed show on the screen within this. */
const ECHO_MS = 300;
/** Allows for a long paste on a very busy machine. */
const PASTE_MS = 10_000;

export function isAtEmptyBox({ record, shell }: Pane): boolean {
  const { emptyBox } = INTEGRATIONS[KnownProvider.parse(record.provider)].textInterface;
  return emptyBox.test(shell?.output.screen.aroundCursor() ?? '');
}

/**
 * Refuses with a 409, and types nothing, unless the agent can take a message. `pasted` is called once the text is in its
 * box, from when it must not be given again.
 */
export async function pasteMessage(
  statuses: Statuses,
  pane: Pane,
  text: string,
  by: Typist,
  pasted: () => void,
): Promise<void> {
  const { shell } = pane;
  const provider = KnownProvider.parse(pane.record.provider);
  const name = providerName(provider);
  const isEmpty = (): boolean => isAtEmptyBox(pane);
  let typed = false;
  const obstacle = (): string | undefined => {
    if (pane.record.waiting) return `${name} has not started yet.`;
    if (!shell?.running || shell !== pane.shell || !pane.record.command)
      return `${name} is not running in its pane. Resume it first.`;
    const { status } = statuses.reported(pane);
    if (status === 'needs_input') return `${name} is asking you something. Answer that first.`;
    // It could ask for a permission at any moment, and Enter would give it.
    if (status === 'working') return `${name} is working. Send this when its turn has ended.`;
    return typed ? `Someone is typing to ${name}.` : undefined;
  };
  const refusal = (cause: string): RequestError => new RequestError(409, cause);
  if (!shell) throw refusal(obstacle() ?? '');

  const stopListening = shell.typed.on(() => (typed = true));
  try {
    await sleep(ECHO_MS);
    const cause = obstacle();
    if (cause) throw refusal(cause);
    if (!isEmpty() || !shell.output.screen.modes.bracketedPaste)
      throw refusal(
        `${name} is not at an empty message box. Send or clear what is typed there, or close its menu.`,
      );
    // A control character in quoted code could end the paste, and the rest would be keys.
    const plain = text.replaceAll(/\r\n?/g, '\n').replaceAll(/[^\P{Cc}\n\t]/gu, '\ufffd');
    // After a last word such as `@src`, Enter would choose from a list of files.
    const refused = shell.type(`\x1b[200~${plain} \x1b[201~`, by);
    if (refused) throw refusal(`${name} cannot be typed to just now (${refused}).`);
    pasted();
    typed = false;
    const waitWhile = async (waiting: () => boolean): Promise<void> => {
      const giveUp = performance.now() + PASTE_MS;
      while (waiting() && !obstacle() && performance.now() < giveUp)
        await nextSignal([shell.printed, shell.stopped], ECHO_MS);
    };
    await waitWhile(isEmpty);
    await sleep(KEY_PAUSE_MS);
    const unsent = refusal(`The message is in ${name}'s box, but has not gone. Press Enter there.`);
    if (obstacle() || shell.type('\r', by)) throw unsent;
    typed = false;
    await waitWhile(() => !isEmpty());
    if (!isEmpty() && !obstacle()) throw unsent;
  } finally {
    stopListening();
  }
}
