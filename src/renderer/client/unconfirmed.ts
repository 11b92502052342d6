/** A call got no reply, so Tandem may or may not have acted on it. */
export class Unconfirmed extends Error {
  /** `what` names what was sent, such as "the password". */
  constructor(what: string) {
    super(`Tandem did not answer, but ${what} may have arrived.`);
  }
}
