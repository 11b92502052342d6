// OSC 52, with which a program (often a remote one) copies text. It is read off the shell's screen as it is printed,
// because a view may parse the same bytes much later, or skip them. A request to read the clipboard is never answered.
import { MIB } from '@shared/limits';
import type { Unsubscribe } from '@shared/signal';
import type { Screen } from '../../terminal/screen/screen';

const OSC_CLIPBOARD = 52;
/** Of base64: a whole source file fits. */
export const COPY_CHARS = MIB;
/** Of the copies that a program makes within this time, the page is sent only the last. */
const GATHER_MS = 20;

/** The text in a payload such as `c;aGk=`. Nothing for a query, a request to clear, or one too long or malformed. */
export function copiedText(payload: string): string | undefined {
  if (payload.length > COPY_CHARS) return undefined;
  const [, digits] = /^[cpqs0-7]*;([A-Za-z\d+/]+)={0,2}$/.exec(payload.replace(/\s/g, '')) ?? [];
  if (digits === undefined || digits.length % 4 === 1) return undefined;
  return Buffer.from(digits, 'base64').toString();
}

/** Passes on what programs copy, if `allowed` says so at the moment when they do. */
export function followCopies(
  screen: Screen,
  allowed: () => boolean,
  copy: (text: string) => void,
): Unsubscribe {
  let latest = '';
  let timer: NodeJS.Timeout | undefined;
  const stop = screen.onOsc(OSC_CLIPBOARD, (payload) => {
    const text = allowed() ? copiedText(payload) : undefined;
    if (text === undefined) return;
    latest = text;
    timer ??= setTimeout(() => {
      timer = undefined;
      copy(latest);
      latest = '';
    }, GATHER_MS);
  });
  return () => {
    stop();
    clearTimeout(timer);
  };
}
