// How the channel's messages travel between a page and the services. A stream brings them down. They go up as
// numbered pieces, so that a page can send again what a broken connection lost, and nothing arrives twice.
import type { DownMessage, UpMessage } from './channel';
import type { ErrorStatus } from './errors';
import { KIB, MIB } from './limits';

/** Two machines talk only if theirs are equal. Raise it when the state, a message or an internal answer changes. */
export const CONTRACT = 1;

/** One message as JSON: room for a large paste, or a recording. */
export const UP_MESSAGE_CHARS = 8 * MIB;
/** Even at three bytes a character, a post stays well under the megabyte that nginx takes by default. */
export const POST_CHARS = 128 * KIB;

/** A stream speaks this often, so that its page can soon tell a dead connection from a quiet one. */
export const PULSE_MS = 5000;
/** A page posts this often, if need be with nothing, so that the services notice one that has left the network. */
export const CHECK_IN_MS = 15_000;

/**
 * A browser cannot set a header on a WebSocket, and proxies log addresses. So the page offers two subprotocols: this
 * one, which the server picks, and `KEY_PROTOCOL` followed by its token.
 */
export const SOCKET_PROTOCOL = 'tandem';
export const KEY_PROTOCOL = 'tandem.key.';

/**
 * On a WebSocket a message comes down as its JSON, a newline, and then any terminal output as it is. That is cut into
 * binary frames of this size, and the first shorter frame ends it. A browser shows nothing of a frame until all of it
 * has come, so on a slow network one large frame would look like silence.
 */
export const FRAME_BYTES = 32 * KIB;

export type CallAnswer = { result: unknown } | { status: ErrorStatus; error: string };

/** Calls travel with the keys, so they keep their order, happen once, and hold no connection while they run. */
export type PageMessage =
  | UpMessage
  | { type: 'call'; id: number; operation: string; input: object }
  /** The page has this call's answer, which need not be kept any longer. */
  | { type: 'answered'; id: number };

/** A message's JSON, or with `part` a stretch of it. */
export interface Piece {
  text: string;
  part?: 'more' | 'last' | undefined;
}

export interface Post {
  /** From the `open` message. A post for an earlier stream is refused. */
  stream: string;
  /** How many pieces came before these. */
  from: number;
  pieces: Piece[];
}

export type StreamMessage =
  | DownMessage<unknown>
  /** It comes first. `received` counts the page's pieces in `record`, which is new when the page was not known. */
  | { type: 'open'; stream: string; record: string; received: number; version: string }
  /** Sent soon after a post, and every `PULSE_MS` besides. */
  | { type: 'pulse'; received: number }
  | { type: 'answer'; id: number; answer: CallAnswer };
