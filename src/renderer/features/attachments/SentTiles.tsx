// A sent message's tiles. They have their names and their room at once, and their facts a moment later.
import { type ReactNode, useEffect, useState } from 'react';
import type { Attachment, AttachmentRef } from '@shared/attachments';
import type { TileHost } from './host';
import { describedTile, storedTile } from './tile';
import { TileList } from './TileList';

export function SentTiles({ host, refs }: { host: TileHost; refs: AttachmentRef[] }): ReactNode {
  const [described, setDescribed] = useState<Attachment[]>();
  useEffect(() => void host.describe(refs).then(setDescribed), [host, refs]);
  const tiles = refs.map((ref, index) => {
    const attachment = described?.[index];
    return attachment ? describedTile(index, attachment) : storedTile(index, ref);
  });
  return <TileList host={host} tiles={tiles} />;
}
