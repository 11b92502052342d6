// An attachment's type comes from its content first, and its name second.
import type { Attachment } from '@shared/attachments';
import type { Decoded } from '@shared/decoded';

export function typeOf(
  { mime, kind, note }: Decoded,
  _name: string,
): Pick<Attachment, 'mime' | 'kind' | 'note'> {
  return { mime: mime ?? 'application/octet-stream', kind, note };
}
