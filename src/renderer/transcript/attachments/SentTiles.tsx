// A sent message's tiles. They have their names and their room at once, and their facts a moment later.
import { type ReactNode, useEffect, useState } from 'react';
import type { Attachment, AttachmentRef } from '@shared/attachments';
import { describedTile, storedTile } from './tile';
import type { TileActions } from './tile-actions';
import { TileList } from './TileList';

export function SentTiles({ actions, refs }: { actions: TileActions; refs: AttachmentRef[] }): ReactNode {
  const [described, setDescribed] = useState<Attachment[]>();
  useEffect(() => void actions.describe(refs).then(setDescribed), [actions, refs]);
  const tiles = refs.map((ref, index) => {
    const attachment = described?.[index];
    return attachment ? describedTile(index, attachment) : storedTile(index, ref);
  });
  return <TileList actions={actions} tiles={tiles} />;
}
