import type { PageKind } from '@shared/channel';

/** The page at the other end of a channel. */
export interface Reader {
  kind: PageKind;
  /** False while its connection is backed up. Whoever carries the channel calls its `pump` when that changes. */
  hasRoom(): boolean;
}
