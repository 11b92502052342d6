// What a browser shows to reach tool instances. A page's address and a socket can carry no header, so it is a cookie.
// Cookies reach every port of a host, so its value is good for nothing else, and is not the credential that earned it.
import { createHmac } from 'node:crypto';
import { DeviceId } from '@shared/ids';
import { type Caller, randomSecret, sameSecret, sha256 } from '../../access/credentials';

/** Time for a browser to start. */
const TICKET_MS = 120_000;
const TICKETS_KEPT = 100;
const OWNER = 'owner';

export class Passes {
  /** Differs for each data folder, since two instances on one host would overwrite each other's cookie. */
  readonly cookieName: string;
  /** New at each start. A paired browser gets another pass by itself, with its token. */
  readonly #secret = randomSecret();
  #tickets: { ticket: string; caller: Caller; expiresMs: number }[] = [];

  constructor(dataFolder: string) {
    this.cookieName = `tandem-tools-${sha256(dataFolder).slice(0, 8)}`;
  }

  passFor(caller: Caller): string {
    return this.#sign(caller.kind === 'device' ? caller.id : OWNER);
  }

  holderOf(pass: string | undefined): Caller {
    const [holder] = pass?.split('.') ?? [];
    if (!pass || !holder || !sameSecret(pass, this.#sign(holder))) return { kind: 'anonymous' };
    return holder === OWNER ? { kind: 'owner' } : { kind: 'device', id: DeviceId.parse(holder) };
  }

  /** It can be traded for this caller's pass, once. */
  ticketFor(caller: Caller): string {
    const ticket = randomSecret();
    this.#tickets = [...this.#tickets, { ticket, caller, expiresMs: Date.now() + TICKET_MS }].slice(
      -TICKETS_KEPT,
    );
    return ticket;
  }

  redeem(ticket: string): Caller {
    const found = this.#tickets.find((one) => sameSecret(one.ticket, ticket));
    this.#tickets = this.#tickets.filter((one) => one !== found);
    return found && found.expiresMs > Date.now() ? found.caller : { kind: 'anonymous' };
  }

  #sign(holder: string): string {
    return `${holder}.${createHmac('sha256', this.#secret).update(holder).digest('hex')}`;
  }
}
