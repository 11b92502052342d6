// The WebSocket to another machine. That machine gets only so much of this one's time and memory, whatever it sends.
import { WebSocket } from 'ws';
import { carryBySocket } from '@shared/client/socket-carrier';
import type { Stream } from '@shared/client/stream';
import { KIB, MIB } from '@shared/limits';
import { FRAME_BYTES } from '@shared/link';
import { Message } from './contract';
import type { Endpoint } from './endpoint';

/** More than the largest answer, which is a review's diff or a command's output. */
const MESSAGE_BYTES = 32 * MIB;
/** Reading rests for four times as long as it has worked, so a machine gets at most a fifth of a core. */
const [WORK_MS, REST_FACTOR] = [10, 4];
/** What a frame counts as, for the work that it makes for a page. That allows 16 MB, or 4,000 frames, a second. */
const [FRAME_MS, BYTES_IN_A_MS] = [0.05, 80 * KIB];
/** ssh may have to log in again. */
const HANDSHAKE_MS = 30_000;

/** The stream ends with the error if a message breaks the contract, or `receive` throws. */
export function carryChecked(stream: Stream, { url, credential, dial }: Endpoint): void {
  let [opened, unfinished, workedMs, countedAt] = [false, 0, 0, performance.now()];

  class CheckedSocket extends WebSocket {
    constructor(address: string, protocols: string[]) {
      super(address, protocols, {
        createConnection: dial,
        maxPayload: FRAME_BYTES,
        perMessageDeflate: false,
        allowSynchronousEvents: false,
      });
      stream.signal.addEventListener('abort', () => this.terminate());
    }

    override emit(event: string, ...args: unknown[]): boolean {
      if (event !== 'message') return super.emit(event, ...args);
      const [started, bytes] = [performance.now(), (args[0] as ArrayBuffer).byteLength];
      try {
        if (unfinished + bytes > MESSAGE_BYTES) throw new RangeError('A message is too long.');
        unfinished = bytes < FRAME_BYTES ? 0 : unfinished + bytes;
        if (!stream.signal.aborted) super.emit(event, ...args);
      } catch (error) {
        stream.end(error);
      }
      const now = performance.now();
      const rested = (started - countedAt) / REST_FACTOR;
      workedMs = Math.max(0, workedMs - rested) + now - started + FRAME_MS + bytes / BYTES_IN_A_MS;
      countedAt = now;
      if (workedMs > WORK_MS && !this.isPaused) {
        this.pause();
        setTimeout(() => this.resume(), workedMs * REST_FACTOR);
      }
      return true;
    }
  }

  const receive: Stream['receive'] = (sent) => {
    const message = Message.parse(sent);
    if (opened === (message.type === 'open')) throw new RangeError('A stream opens once, before all else.');
    opened = true;
    stream.receive(message);
  };
  carryBySocket(
    { ...stream, receive },
    { Socket: CheckedSocket, origin: url, token: credential, kind: 'workspace', handshakeMs: HANDSHAKE_MS },
  );
}
