// The one-use code that a device trades for a token, and the limits on guessing it.
import { randomInt } from 'node:crypto';
import type { Output } from '@shared/api';
import type { Grant, PairingState } from '@shared/api/devices';
import { RequestError } from '@shared/errors';
import { sameSecret } from '../credentials';

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';
/** 50 bits, against at most ten guesses. */
const CODE_CHARS = 10;
/** Time to find the phone and get past the browser's certificate warning. */
const CODE_LIFE_MS = 120_000;
const MISSES_PER_ADDRESS = 5;
const MISS_WINDOW_MS = 60_000;
/** From any addresses, so that having many does not help. */
const MISSES_PER_CODE = 10;
/** Bounds the memory that strangers can make this use; the code's own limit holds regardless. */
const MISSES_KEPT = 1000;

/** A code as a person may type it. It has no 0, 1 or 8, so those are the letters that they look like. */
function asMeant(typed: string): string {
  return typed
    .replaceAll(/[\s-]/g, '')
    .toUpperCase()
    .replaceAll('0', 'O')
    .replaceAll('1', 'I')
    .replaceAll('8', 'B');
}

/** What a code is traded for. */
export interface Admission {
  grant: Grant;
  /** The device will call the remote listener, where a browser that signs in on loopback does not. */
  remote: boolean;
}

interface Offer {
  code: string;
  admission: Admission;
  expires: number;
  misses: number;
  ending?: Exclude<PairingState, 'waiting' | 'expired'>;
  deviceName?: string;
}

export class Pairing {
  /** The latest, even once it has ended. */
  #offer: Offer | undefined;
  #misses: { address: string; at: number }[] = [];

  constructor(private readonly now: () => number) {}

  /** A code is waiting to be used on the remote listener. */
  get awaitsRemote(): boolean {
    return this.#waiting()?.admission.remote ?? false;
  }

  /** Cancels the code before it. */
  start(grant: Grant, remote = true): { code: string; expires_ms: number } {
    const code = Array.from({ length: CODE_CHARS }, () => BASE32.charAt(randomInt(BASE32.length))).join('');
    this.#offer = { code, admission: { grant, remote }, expires: this.now() + CODE_LIFE_MS, misses: 0 };
    return { code, expires_ms: this.#offer.expires };
  }

  /** With `code`, only if that is the one that works. */
  cancel(code?: string): void {
    const offer = this.#waiting();
    if (offer && (code === undefined || code === offer.code)) offer.ending = 'cancelled';
  }

  status(code: string): Output<'pairing.status'> {
    const offer = this.#offer;
    if (offer?.code !== code) return { state: 'cancelled', left_ms: 0 };
    if (offer.ending) return { state: offer.ending, left_ms: 0, device_name: offer.deviceName };
    const left = Math.max(0, offer.expires - this.now());
    return { state: left > 0 ? 'waiting' : 'expired', left_ms: left };
  }

  redeem(code: string, address: string, deviceName: string): Admission {
    const now = this.now();
    this.#misses = this.#misses.filter(({ at }) => now - at < MISS_WINDOW_MS).slice(-MISSES_KEPT);
    if (this.#misses.filter((miss) => miss.address === address).length >= MISSES_PER_ADDRESS) {
      throw new RequestError(
        429,
        'Too many wrong codes came from this address; wait a minute and try again.',
      );
    }
    const offer = this.#waiting();
    if (offer && sameSecret(asMeant(code), offer.code)) {
      offer.ending = 'paired';
      offer.deviceName = deviceName;
      return offer.admission;
    }
    this.#misses.push({ address, at: now });
    if (offer && ++offer.misses >= MISSES_PER_CODE) offer.ending = 'guessed';
    throw new RequestError(401, 'That pairing code is wrong, used or expired; get a new one from Tandem.');
  }

  #waiting(): Offer | undefined {
    const offer = this.#offer;
    return offer && !offer.ending && this.now() < offer.expires ? offer : undefined;
  }
}
