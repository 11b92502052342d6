// An attachment's type comes from its content first, and its name second.
import mimeTypes from 'mime';
import type { Attachment } from '@shared/attachments';
import type { Decoded } from '@shared/decoded';
import { lookUp } from '@shared/look-up';
import { EMPTY } from './decode/job';

const UNKNOWN = 'application/octet-stream';
const TEXTUAL = /^text\/|[/+](json5?|xml|yaml|toml|sql|x-sh)$/;
/** Types that their content always shows, so that a name cannot make a file one of them. */
const SIGNED =
  /^(image\/(png|jpeg|gif|webp|bmp|tiff|heic|heif|avif|jxl)|application\/(pdf|vnd\.openxmlformats-officedocument\..+|vnd\.oasis\.opendocument\..+))$/;
/** What content shows when it tells only the wrapping. */
const GENERIC = [UNKNOWN, 'text/plain', 'application/xml', 'application/zip', 'application/x-cfb'];
/** The registry has these as video, or as something as unlikely. */
const SOURCE_CODE: Record<string, string> = {
  ts: 'text/typescript',
  mts: 'text/typescript',
  rs: 'text/rust',
};

export function typeOf(
  { mime, kind, note, unsure }: Decoded,
  name: string,
): Pick<Attachment, 'mime' | 'kind' | 'note'> {
  const extension = /\.([a-z0-9]+)$/i.exec(name)?.[1]?.toLowerCase() ?? '';
  const named = mimeTypes.getType(extension) ?? undefined;
  const seen = mime ?? (kind === 'text' ? 'text/plain' : UNKNOWN);
  if (!GENERIC.includes(seen)) return { mime: seen, kind, note };
  // The content could not say which: it was not examined, there is none, or it is an encrypted document.
  if (unsure || note === EMPTY || kind === 'document') return { mime: named ?? seen, kind, note };
  if (named && SIGNED.test(named))
    return { mime: seen, kind, note: note ?? `damaged, or not really a .${extension} file` };
  const source = kind === 'text' && lookUp(SOURCE_CODE, extension);
  if (source) return { mime: source, kind, note };
  return { mime: named && TEXTUAL.test(named) === (kind === 'text') ? named : seen, kind, note };
}
