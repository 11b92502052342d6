import type { RequestError } from '@shared/errors';

/** A call got no reply, so Tandem may or may not have acted on it. */
export class Unconfirmed extends Error {
  /** Tandem's reply to a later try, which says nothing of the first. */
  readonly refusal: RequestError | undefined;

  /** `what` names what was sent, such as "the password". */
  constructor(what: string, refusal?: RequestError) {
    const doubt = `Tandem did not answer, but ${what} may have arrived.`;
    super(refusal ? `${doubt} ${refusal.message}` : doubt);
    this.refusal = refusal;
  }
}
