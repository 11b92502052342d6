// A closer look at one attachment: its image, the start of its text, or else what is known of it.
import { type ReactNode, useEffect, useState } from 'react';
import { messageOf } from '@shared/errors';
import { KIB } from '@shared/limits';
import type { TileHost } from './host';
import { Picture } from './Picture';
import type { Tile } from './tile';
import { sizeText, summary } from './wording';

/** Enough to recognise a file by, and quick to lay out. */
const TEXT_BYTES = 32 * KIB;

interface Start {
  text?: string;
  remark?: string;
}

async function readStart(url: string, signal: AbortSignal): Promise<Start> {
  const response = await fetch(url, { signal });
  if (!response.ok || !response.body) return { remark: 'It is no longer stored.' };
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  let text = '';
  for (let left = TEXT_BYTES; left >= 0;) {
    const { value } = await reader.read();
    if (!value) return text === '' ? { remark: 'It is empty.' } : { text };
    text += decoder.decode(value.subarray(0, left), { stream: true });
    left -= value.length;
  }
  await reader.cancel();
  return { text, remark: `Only the first ${sizeText(TEXT_BYTES)} is shown.` };
}

function TextStart({ url }: { url: string }): ReactNode {
  const [{ text, remark }, setStart] = useState<Start>({});
  useEffect(() => {
    const shown = new AbortController();
    readStart(url, shown.signal).then(setStart, (error: unknown) => {
      if (!shown.signal.aborted) setStart({ remark: `It could not be read. ${messageOf(error)}` });
    });
    return () => shown.abort();
  }, [url]);
  return (
    <>
      {text && <pre>{text}</pre>}
      {remark && <p className="muted">{remark}</p>}
    </>
  );
}

export function Preview({ host, tile }: { host: TileHost; tile: Tile }): ReactNode {
  const { attachment } = tile;
  if (attachment?.has_text) return <TextStart url={host.url(attachment.id, 'text')} />;
  if (attachment?.kind === 'text') return <TextStart url={host.url(attachment.id, 'original')} />;
  return (
    <>
      <Picture host={host} tile={tile} form="send" />
      {attachment?.kind !== 'image' && <p className="muted">{attachment?.mime ?? summary(tile)}</p>}
    </>
  );
}
