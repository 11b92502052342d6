// Turns a credential into a caller.
import { createHmac, hash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Actor } from '@shared/actor';
import { type DeviceId, PaneId } from '@shared/ids';
import type { Permit } from './permit';

export type Caller = (
  | { kind: 'owner' }
  | { kind: 'agent'; pane: PaneId }
  | { kind: 'device'; id: DeviceId }
  | { kind: 'anonymous' }
) & {
  /** Present while one of its calls is being handled. */
  permit?: Permit | undefined;
};

/** Makes a check that throws its refusal, and holds the caller's current call to it. */
export function holdTo({ permit }: Caller, subject: string, check: () => unknown): void {
  if (permit) permit.require(subject, check);
  else check();
}

export function actorOf({ kind }: Caller): Actor {
  return kind === 'agent' || kind === 'device' ? kind : 'human';
}

export function sha256(text: string): string {
  return hash('sha256', text);
}

export function sameSecret(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(a)), Buffer.from(sha256(b)));
}

export function randomSecret(): string {
  return randomBytes(32).toString('hex');
}

export class Credentials {
  /** New at each start, and known only through instance.json. */
  readonly ownerKey = randomSecret();

  constructor(
    private readonly tokenSecret: string,
    private readonly reopeningsOf: (pane: PaneId) => number,
  ) {}

  /** Derived and not stored, so it is the same until the pane closes. Reopening does not revive it. */
  tokenOf(pane: PaneId): string {
    const reopenings = this.reopeningsOf(pane);
    const subject = reopenings > 0 ? `${pane} ${reopenings}` : pane;
    return `${pane}.${createHmac('sha256', this.tokenSecret).update(subject).digest('hex')}`;
  }

  /** The pane that this token was made for. It may have closed since. */
  paneOf(token: string): PaneId | undefined {
    const pane = PaneId.safeParse(token.split('.')[0]).data;
    return pane && sameSecret(token, this.tokenOf(pane)) ? pane : undefined;
  }
}
