// A closer look at one attachment: its image, the start of its text, or else what is known of it.
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { AttachmentForm } from '@shared/attachments';
import { messageOf, RequestError } from '@shared/errors';
import { KIB } from '@shared/limits';
import { Picture } from './Picture';
import type { Tile, TileActions } from './tile';
import { sizeText, summary } from './wording';

/** Enough to recognise a file by, and quick to lay out. */
const TEXT_BYTES = 32 * KIB;

interface Start {
  text?: string;
  remark?: string;
}

async function readStart({ body }: Response): Promise<Start> {
  if (!body) return { remark: 'It is empty.' };
  const reader = body.getReader();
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

function TextStart({
  actions,
  id,
  form,
}: {
  actions: TileActions;
  id: string;
  form: AttachmentForm;
}): ReactNode {
  const [{ text, remark }, setStart] = useState<Start>({});
  const read = useEffectEvent((...args: Parameters<TileActions['read']>) => actions.read(...args));
  useEffect(() => {
    const shown = new AbortController();
    read(id, form, shown.signal)
      .then(readStart)
      .then(setStart, (error: unknown) => {
        if (error instanceof RequestError && error.status === 404)
          setStart({ remark: 'It is no longer stored.' });
        else if (!shown.signal.aborted) setStart({ remark: `It could not be read. ${messageOf(error)}` });
      });
    return () => shown.abort();
  }, [id, form]);
  return (
    <>
      {text && <pre>{text}</pre>}
      {remark && <p className="muted">{remark}</p>}
    </>
  );
}

export function Preview({ actions, tile }: { actions: TileActions; tile: Tile }): ReactNode {
  const { attachment } = tile;
  if (attachment?.has_text) return <TextStart actions={actions} id={attachment.id} form="text" />;
  if (attachment?.kind === 'text') return <TextStart actions={actions} id={attachment.id} form="original" />;
  return (
    <>
      <Picture actions={actions} tile={tile} form="send" />
      {attachment?.kind !== 'image' && <p className="muted">{attachment?.mime ?? summary(tile)}</p>}
    </>
  );
}
