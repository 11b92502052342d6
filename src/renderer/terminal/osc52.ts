// OSC 52, with which a program (often a remote one) copies text. Its request to read the clipboard is never answered.
import { MIB } from '@shared/limits';

export const OSC_CLIPBOARD = 52;
/** Of base64: a whole source file fits. A view further behind than this gets a snapshot, and would miss it anyway. */
export const COPY_CHARS = MIB;

/** The text in a payload such as `c;aGk=`. Nothing for a query, a request to clear, or one too long or malformed. */
export function copiedText(payload: string): string | undefined {
  if (payload.length > COPY_CHARS) return undefined;
  const [, digits] = /^[cpqs0-7]*;([A-Za-z\d+/]+)={0,2}$/.exec(payload.replace(/\s/g, '')) ?? [];
  if (digits === undefined || digits.length % 4 === 1) return undefined;
  return new TextDecoder().decode(Uint8Array.from(atob(digits), (byte) => byte.charCodeAt(0)));
}
