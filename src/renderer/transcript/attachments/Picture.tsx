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
import { createElement, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { Tile, TileActions } from './tile';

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
  actions: TileActions;
  tile: Tile;
  form: 'thumb' | 'send';
}

/** The image is read into a blob, because an `img` cannot send a token. */
export function Picture({ actions, tile, form }: Props): ReactNode {
  const { attachment, name } = tile;
  const id = attachment?.kind === 'image' ? attachment.id : undefined;
  const [loaded, setLoaded] = useState<{ id: string; url: string }>();
  const read = useEffectEvent((...args: Parameters<TileActions['read']>) => actions.read(...args));
  useEffect(() => {
    if (!id) return undefined;
    const shown = new AbortController();
    const load = async (): Promise<void> => {
      const blob = await (await read(id, form, shown.signal)).blob();
      shown.signal.throwIfAborted();
      const url = URL.createObjectURL(blob);
      shown.signal.addEventListener('abort', () => URL.revokeObjectURL(url));
      setLoaded({ id, url });
    };
    // The icon stands for an image that cannot be had.
    load().catch(() => shown.signal.aborted || setLoaded(undefined));
    return () => shown.abort();
  }, [id, form]);
  if (!loaded || loaded.id !== id) return createElement(iconOf(tile));
  return (
    <img
      src={loaded.url}
      alt={form === 'thumb' ? '' : name}
      draggable={false}
      onError={() => setLoaded(undefined)}
    />
  );
}
