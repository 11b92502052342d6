// How much devices and strangers may ask for, each and together. The owner's key and panes' tokens work only from
// this machine, and are not counted.
import { MESSAGE_FILE_BYTES } from '@shared/attachments';
import { TooOften } from '@shared/errors';
import type { DeviceId } from '@shared/ids';
import { BODY_BYTES, KIB, MIB } from '@shared/limits';
import type { Access } from './access';
import { Bucket, type Rate } from './bucket';
import type { Caller } from './credentials';

export const RATES = {
  /** A thumb makes ten requests a second, and a long conversation asks for hundreds of thumbnails at once. */
  phone: { perSecond: 200, burst: 1500 },
  /** The workspace in a browser sends one for each key, and for each piece of output that it has drawn. */
  workspace: { perSecond: 2000, burst: 6000 },
  /** Two such browsers at their limit, which is about what one core can answer. */
  devices: { perSecond: 4000, burst: 12_000 },
  /** A page's files carry no credential, and behind a proxy every visitor has the same address. */
  address: { perSecond: 100, burst: 1500 },
  /** Apart from the devices' share, so that strangers cannot use that up. */
  strangers: { perSecond: 500, burst: 5000 },
} as const satisfies Record<string, Rate>;

/** A page holds two or three, and a wall of dashboards on one token might hold fifty. */
export const DEVICE_STREAMS = 64;
/** A stalled one holds up to 1.4 MB. */
export const ALL_STREAMS = 256;
/** A reader that has vanished looks like a quiet one, so after this long a stream's place may go to a new one. */
export const STREAM_TENURE_MS = 60_000;

/** All that a stranger has to send is a pairing code and a name. */
export const STRANGER_BODY_BYTES = 4 * KIB;
/** A phone's raw photo has up to 75 MB. */
export const PHONE_UPLOAD_BYTES = 100 * MIB;
/** JSON is held in memory until it is whole. Four of the largest bodies for a device, and sixteen for all. */
export const DEVICE_ARRIVING_BYTES = 4 * BODY_BYTES;
export const ALL_ARRIVING_BYTES = 16 * BODY_BYTES;

/** Buckets that have filled up again are dropped once there are this many. */
const BUCKETS_KEPT = 1000;

interface Stream {
  device: DeviceId;
  openedAt: number;
  evict(): void;
}

const least = <T>(items: T[], measure: (item: T) => number): T | undefined =>
  items.toSorted((a, b) => measure(a) - measure(b))[0];

export class Quotas {
  /** By device and kind of rate, or by address. */
  readonly #buckets = new Map<string, Bucket>();
  readonly #shared = { devices: new Bucket(RATES.devices), strangers: new Bucket(RATES.strangers) };
  readonly #heardAt = new Map<DeviceId, number>();
  readonly #streams = new Set<Stream>();
  readonly #arriving = new Set<{ device: DeviceId; bytes: number }>();
  #pruneAt = BUCKETS_KEPT;

  constructor(
    private readonly access: Pick<Access, 'grantOf'>,
    private readonly now: () => number,
  ) {}

  /** Counts a request, or refuses it. One that is refused is not counted. */
  admitRequest(caller: Caller, address: string): void {
    if (caller.kind === 'owner' || caller.kind === 'agent') return;
    const now = this.now();
    const device = caller.kind === 'device' ? caller.id : undefined;
    if (device) this.#heardAt.set(device, now);
    const rate = !device ? 'address' : this.access.grantOf(caller) === 'owner' ? 'workspace' : 'phone';
    const key = `${rate} ${device ?? address}`;
    const own = this.#buckets.get(key) ?? new Bucket(RATES[rate]);
    const all = this.#shared[device ? 'devices' : 'strangers'];
    const spent = [own, all].find((bucket) => !bucket.hasRoom(now));
    if (spent) {
      const [one, many] = device ? ['This device is', 'Devices'] : ['This address is', 'Unpaired callers'];
      const who = spent === own ? one : `${many} are together`;
      throw new TooOften(`${who} sending over ${spent.rate.perSecond} requests a second; slow down.`, 1);
    }
    own.take(now);
    all.take(now);
    this.#buckets.set(key, own);
    if (this.#buckets.size > this.#pruneAt) this.#prune(now);
  }

  /** Takes a place for a stream, and gives the function that frees it. `evict` must end the stream. */
  admitStream(id: DeviceId, evict: () => void): () => void {
    const all = [...this.#streams];
    const own = all.filter(({ device }) => device === id);
    if (own.length >= DEVICE_STREAMS) {
      const refusal = `This device already has ${DEVICE_STREAMS} streams open; close one first.`;
      this.#makeRoom(own, ({ openedAt }) => openedAt, refusal);
    } else if (all.length >= ALL_STREAMS) {
      const refusal = `Devices already have ${ALL_STREAMS} streams open between them; close one first.`;
      this.#makeRoom(
        all,
        ({ device, openedAt }) => Math.max(openedAt, this.#heardAt.get(device) ?? 0),
        refusal,
      );
    }
    const stream = { device: id, openedAt: this.now(), evict };
    this.#streams.add(stream);
    return () => this.#streams.delete(stream);
  }

  bodyBytes(caller: Caller): number {
    return caller.kind === 'anonymous' ? STRANGER_BODY_BYTES : BODY_BYTES;
  }

  uploadBytes(caller: Caller): number {
    return this.access.grantOf(caller) === 'owner' ? MESSAGE_FILE_BYTES : PHONE_UPLOAD_BYTES;
  }

  /** Accounts for a body while it is held in memory. `add` throws when there is no room for more of it. */
  holdBody(caller: Caller): { add(bytes: number): void; release(): void } {
    if (caller.kind !== 'device') return { add: () => undefined, release: () => undefined };
    const body = { device: caller.id, bytes: 0 };
    this.#arriving.add(body);
    return {
      add: (bytes) => {
        body.bytes += bytes;
        let [own, all] = [0, 0];
        for (const other of this.#arriving) {
          all += other.bytes;
          if (other.device === body.device) own += other.bytes;
        }
        if (own > DEVICE_ARRIVING_BYTES)
          throw new TooOften(`This device is sending over ${DEVICE_ARRIVING_BYTES / MIB} MiB at once.`, 1);
        if (all > ALL_ARRIVING_BYTES)
          throw new TooOften(`Devices are together sending over ${ALL_ARRIVING_BYTES / MIB} MiB at once.`, 1);
      },
      release: () => this.#arriving.delete(body),
    };
  }

  /** Ends the stream that was longest ago known to be wanted, if its tenure is over. A live reader opens it again. */
  #makeRoom(streams: Stream[], wantedAt: (stream: Stream) => number, refusal: string): void {
    const stalest = least(streams, wantedAt);
    if (!stalest) return;
    const leftMs = wantedAt(stalest) + STREAM_TENURE_MS - this.now();
    if (leftMs > 0) throw new TooOften(refusal, Math.ceil(leftMs / 1000));
    this.#streams.delete(stalest);
    stalest.evict();
  }

  #prune(now: number): void {
    for (const [key, bucket] of this.#buckets) if (bucket.isFull(now)) this.#buckets.delete(key);
    this.#pruneAt = Math.max(BUCKETS_KEPT, 2 * this.#buckets.size);
  }
}
