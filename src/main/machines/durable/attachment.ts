// Joins a durable shell's output with nothing lost or doubled. A sign written to its terminal reaches both the spool
// and the live stream: the spool is read up to that sign, and the live stream from it on.
import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { Ended, Running } from '@system/run';
import { ControlClient } from './control-client';
import { GONE, type Keeper, NO_SPOOL, SPOOL_GAP } from './keeper';
import { type Sign, SignReader } from './signs';

/** The spool is a moment behind the live stream. One that brings nothing after all these waits was killed. */
const SPOOL_WAITS_MS = [20, 100, 500, 2000, 5000, 10_000];
/** A new spool starts this far on, so that no position in the old one can be taken for one in it. */
const RESPOOL_STEP = 2 ** 32;
/** The keeper script, as a word for the server's sh. The option is set once the shell's folder has been moved. */
const KEEPER = '#{?@keeper,#{q:@keeper},"$TANDEM_KEEPER"}';

export interface Reader {
  /** The place in the spool of the next byte that the reader needs. */
  position: number;
  /** Advances the position. */
  take(part: Buffer | Sign): void;
  /** Output has been lost, and the position moved past it. */
  missed(): void;
  /** From here on, output is live. */
  joined(): void;
}

export class TmuxAttachment {
  client: ControlClient | undefined;
  readonly #id = randomBytes(6).toString('hex');
  #stage: 'seeking' | 'catching up' | 'respooling' | 'live' | 'stopped' = 'seeking';
  /** What came after the sign while the spool was being read. The client is paused, so it is one chunk at most. */
  readonly #early: (Buffer | Sign)[] = [];
  #reading: Running | undefined;
  #catchingUp: Promise<Ended | undefined> | undefined;

  constructor(
    private readonly keeper: Keeper,
    private readonly reader: Reader,
  ) {}

  get live(): boolean {
    return this.#stage === 'live';
  }

  /** Resolves when the attachment is over. If the server has gone, its last output has been read by then. */
  async hold(patienceS: number, attached: (client: ControlClient) => void): Promise<Ended> {
    const signs = new SignReader(this.keeper.name);
    const client = new ControlClient(await this.keeper.run('attach', patienceS), (bytes) => {
      for (const part of signs.read(bytes)) this.#receive(client, part);
    });
    this.client = client;
    if (this.#stopped) client.detach();
    // In the background, because Ctrl+S holds up the write. Any output or failure would be shown in the pane.
    client.send(`run-shell -b 'sh ${KEEPER} sync #{pane_tty} ${this.#id} >/dev/null 2>&1; :'`);
    attached(client);
    const ended = await client.ended;
    const failed = await this.#catchingUp;
    return failed ?? (ended.code === GONE ? await this.#readSpool() : undefined) ?? ended;
  }

  /** Empties the spool, and starts it again at a known place in the live stream. */
  respool(done?: () => void): void {
    const position = this.reader.position + RESPOOL_STEP;
    this.client?.send(`pipe-pane 'exec sh ${KEEPER} spool ${position} #{pane_tty}'`, (failed) => {
      if (!failed) this.reader.position = position;
      done?.();
    });
  }

  stop(): void {
    this.#stage = 'stopped';
    this.client?.detach();
    this.#reading?.stop();
  }

  get #stopped(): boolean {
    return this.#stage === 'stopped';
  }

  #isOurSign(part: Buffer | Sign): boolean {
    return !Buffer.isBuffer(part) && part.word === 'sync' && part.value === this.#id;
  }

  #receive(client: ControlClient, part: Buffer | Sign): void {
    if (this.#stage === 'live' || this.#stage === 'respooling') this.reader.take(part);
    else if (this.#stage === 'catching up') this.#early.push(part);
    else if (this.#stage === 'seeking' && this.#isOurSign(part)) {
      this.#stage = 'catching up';
      client.setPaused(true);
      this.#catchingUp = this.#catchUp(client);
    }
  }

  /** Gives the cause if the spool could not be reached. */
  async #catchUp(client: ControlClient): Promise<Ended | undefined> {
    const waits = [...SPOOL_WAITS_MS];
    while (this.#stage === 'catching up') {
      const { position } = this.reader;
      const failed = await this.#readSpool();
      if (failed) {
        client.detach();
        return failed;
      }
      if (this.#stage !== 'catching up' || this.reader.position > position) continue;
      const wait = waits.shift();
      if (wait) await delay(wait);
      else this.#goOnWithoutSpool();
    }
    return undefined;
  }

  /** The spool is missing or stuck, as after a full disk, or when something has cleared the folder. */
  #goOnWithoutSpool(): void {
    this.reader.missed();
    this.#release('respooling');
    this.respool(() => this.#stopped || this.#release('live'));
  }

  #release(stage: 'respooling' | 'live'): void {
    this.#stage = stage;
    this.client?.setPaused(false);
    if (stage === 'live') this.reader.joined();
    for (const part of this.#early.splice(0)) if (!this.#stopped) this.reader.take(part);
  }

  /** From the reader's position to our sign, or to the spool's present end. Gives the cause if it fails. */
  async #readSpool(): Promise<Ended | undefined> {
    const reading = await this.keeper.run('read', this.reader.position);
    this.#reading = reading;
    if (this.#stopped) reading.stop();
    const signs = new SignReader(this.keeper.name);
    let [begun, found] = [false, false];
    reading.input.end();
    reading.output.on('data', (chunk: Buffer) => {
      for (const part of signs.read(chunk)) {
        if (found || this.#stopped) return;
        if (begun) this.reader.take(part);
        else begun = this.#begin(part);
        found = this.#isOurSign(part);
        if (found) reading.stop();
      }
    });
    const ended = await reading.ended;
    if (found && !this.#stopped) this.#release('live');
    if (found || ended.code === 0) return undefined;
    if (ended.code === SPOOL_GAP && !this.#stopped) {
      // The gap may have cut a sign short, whose rest will never come.
      this.reader.position += signs.heldBytes;
      return this.#readSpool();
    }
    if (ended.code !== NO_SPOOL && ended.code !== GONE) return ended;
    if (this.#stage === 'catching up') this.#goOnWithoutSpool();
    return undefined;
  }

  /** A remote profile may print something before the sign that says where the bytes start. */
  #begin(part: Buffer | Sign): boolean {
    if (Buffer.isBuffer(part) || part.word !== 'at') return false;
    const position = Number(part.value);
    if (position > this.reader.position) {
      this.reader.position = position;
      this.reader.missed();
    }
    return true;
  }
}
