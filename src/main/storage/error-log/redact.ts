// Takes Tandem's own secrets out of text that is about to be kept. They are found by their form, so that those of an
// earlier run, and those of which only a hash is stored, are found too.
import { constants } from 'node:os';

const HIDDEN = '[hidden]';
/** The owner's key, pane and device tokens, cookies and tickets are all long runs of hex. */
const HEX_SECRET = /[0-9a-f]{32,}/gi;
/** As it is issued, or as it is shown in two halves. */
const PAIRING_CODE = /\b[A-Z2-7]{5}[ -]?[A-Z2-7]{5}\b/g;
/** What follows these is a credential, whatever it looks like. */
const LABELLED = /(\b(?:Bearer|Basic) |[#?&](?:code|token|auth|key)=)[^\s&'"]+/g;
const URL_ACCOUNT = /(:\/\/)[^\s/@]+(?=@)/g;

/** `known` are the secrets that have no form to tell them by. */
export function redact(text: string, known: Iterable<string>): string {
  // All are found before any is replaced, since hiding one that lies inside another would spoil the other's form.
  const secret = new Uint8Array(text.length);
  for (const form of [HEX_SECRET, PAIRING_CODE, LABELLED, URL_ACCOUNT])
    for (const { 0: found, 1: label = '', index } of text.matchAll(form))
      if (!Object.hasOwn(constants.errno, found)) secret.fill(1, index + label.length, index + found.length);
  for (const value of known)
    for (let at = text.indexOf(value); value && at >= 0; at = text.indexOf(value, at + 1))
      secret.fill(1, at, at + value.length);
  return text.replaceAll(/[^]/g, (unit, at: number) => (!secret[at] ? unit : secret[at - 1] ? '' : HIDDEN));
}
