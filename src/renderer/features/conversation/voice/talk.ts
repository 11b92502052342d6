// Push to talk: from the press, through the recording and its transcript, to the message.
import { createStore, type StoreApi } from 'zustand';
import { RECORDING_SECONDS } from '@shared/api/voice';
import { messageOf } from '@shared/errors';
import { MayHaveArrived } from '../composer/deliver';
import type { Recording } from './microphone';

/** A press shorter than any word sends nothing, and only stops the voice. */
const SHORTEST_MS = 300;
/** Often enough for the meter to look alive. */
const METER_MS = 80;

export interface TalkState {
  microphone: 'off' | 'opening' | 'on';
  level: number;
  seconds: number;
  /** How many recordings have yet to become messages. */
  transcribing: number;
  /** Why the last press sent nothing. */
  note: { text: string; failed: boolean } | undefined;
}

export interface TalkParts {
  record(onLost: () => void): Promise<Recording>;
  transcribe(wav: Uint8Array): Promise<string>;
  send(text: string): Promise<unknown>;
}

interface Press {
  open?: { recording: Recording; since: number; meter: ReturnType<typeof setInterval> };
}

export class Talk {
  readonly store: StoreApi<TalkState> = createStore<TalkState>(() => ({
    microphone: 'off',
    level: 0,
    seconds: 0,
    transcribing: 0,
    note: undefined,
  }));
  #press: Press | undefined;
  /** Messages go in the order in which they were said. */
  #delivered = Promise.resolve();
  /** Goes up when what is being transcribed is no longer wanted. */
  #round = 0;

  constructor(private readonly parts: TalkParts) {}

  async press(): Promise<void> {
    if (this.#press) return;
    const press: Press = {};
    this.#press = press;
    this.store.setState({ microphone: 'opening', note: undefined });
    try {
      const recording = await this.parts.record(() => this.release());
      if (this.#press !== press) return recording.discard();
      const since = performance.now();
      const meter = setInterval(() => {
        const seconds = Math.floor((performance.now() - since) / 1000);
        if (seconds >= RECORDING_SECONDS) this.release();
        else this.store.setState({ level: recording.level(), seconds });
      }, METER_MS);
      press.open = { recording, since, meter };
      this.store.setState({ microphone: 'on' });
    } catch (error) {
      if (this.#press === press) this.#end();
      this.#tell(messageOf(error), true);
    }
  }

  release(): void {
    if (!this.#press) return;
    const { open } = this.#press;
    if (!open || performance.now() - open.since < SHORTEST_MS)
      return this.cancel('Keep holding while you talk, and let go to send.');
    this.#count(1);
    this.#end();
    const round = this.#round;
    const before = this.#delivered;
    this.#delivered = Promise.all([open.recording.finish(), before])
      .then(([wav]) => this.#deliver(wav, round))
      .catch((error: unknown) => {
        if (round === this.#round) this.#tell(messageOf(error), true);
        return before;
      })
      .finally(() => round === this.#round && this.#count(-1));
  }

  /** Ends the press, if there is one, and sends nothing of it. */
  cancel(note = 'The recording was cancelled, and nothing was sent.'): void {
    if (!this.#press) return;
    this.#press.open?.recording.discard();
    this.#end();
    this.#tell(note, false);
  }

  /** Cancels the press, and gives up the recordings that are being transcribed. */
  abandon(): void {
    this.cancel();
    this.#round++;
    this.#delivered = Promise.resolve();
    this.store.setState({ transcribing: 0 });
  }

  async #deliver(wav: Uint8Array | undefined, round: number): Promise<void> {
    const text = wav && round === this.#round ? await this.parts.transcribe(wav) : '';
    if (round !== this.#round) return;
    if (!text) return this.#tell('No words were heard, so nothing was sent.', false);
    await this.parts.send(text).catch((error: unknown) => {
      const fate = error instanceof MayHaveArrived ? 'had no reply' : 'was not sent';
      throw new Error(`“${text}” ${fate}. ${messageOf(error)}`);
    });
  }

  #end(): void {
    clearInterval(this.#press?.open?.meter);
    this.#press = undefined;
    this.store.setState({ microphone: 'off', level: 0, seconds: 0 });
  }

  #count(change: number): void {
    this.store.setState(({ transcribing }) => ({ transcribing: transcribing + change }));
  }

  #tell(text: string, failed: boolean): void {
    this.store.setState({ note: { text, failed } });
  }
}
