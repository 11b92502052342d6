// The events of a feed. Over HTTP, `data` travels as base64 under the name `data64`.
import type { Size } from './size';

/** After `gap`, `offset` or `behind` a snapshot follows; `gone` and `hidden` end the feed. */
export type ResetReason = 'gap' | 'offset' | 'behind' | 'gone' | 'hidden';

export type FeedEvent =
  /** `pending` bytes of the snapshot are still to come, as appends. Only a page's own views are sent one in pieces. */
  | ({ type: 'snapshot'; offset: number; next_offset: number; data: Uint8Array; pending?: number } & Size)
  | { type: 'append'; offset: number; data: Uint8Array }
  | ({ type: 'size' } & Size)
  | { type: 'reset'; reason: ResetReason }
  | { type: 'exit'; exit_code: number };
