// An attachment's image, or else an icon for its type.
import {
  CircleAlert,
  File,
  FileArchive,
  FileCode,
  FileImage,
  FileSpreadsheet,
  FileText,
  FileX,
  type LucideIcon,
  Presentation,
} from 'lucide-react';
import { createElement, type ReactNode, useState } from 'react';
import type { TileHost } from './host';
import type { Tile } from './tile';

const BY_TYPE: [RegExp, LucideIcon][] = [
  [/^image\//, FileImage],
  [/spreadsheet|csv/, FileSpreadsheet],
  [/presentation/, Presentation],
  [/pdf|document|plain|markdown/, FileText],
  [/zip|tar|compressed/, FileArchive],
  [/^text\/|json|xml/, FileCode],
];

function iconOf({ state, attachment }: Tile): LucideIcon {
  if (state === 'failed') return CircleAlert;
  if (state === 'gone') return FileX;
  return BY_TYPE.find(([type]) => type.test(attachment?.mime ?? ''))?.[1] ?? File;
}

interface Props {
  host: TileHost;
  tile: Tile;
  form: 'thumb' | 'send';
}

export function Picture({ host, tile, form }: Props): ReactNode {
  const { attachment, name } = tile;
  const [broken, setBroken] = useState<typeof attachment>();
  if (attachment?.kind !== 'image' || attachment === broken) return createElement(iconOf(tile));
  return (
    <img
      src={host.url(attachment.id, form)}
      alt={form === 'thumb' ? '' : name}
      loading="lazy"
      draggable={false}
      onError={() => setBroken(attachment)}
    />
  );
}
