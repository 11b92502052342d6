// One version of a file, as a person would see it in the checkout.
import type { Content } from '@shared/api/review';
import { bytesToText } from '@system/text';
import { DIFFED_BYTES } from '../git/diff';
import { RECORDED_BYTES, type Snapshots, STAND_IN } from './snapshots';

const IMAGE = /\.(a?png|jpe?g|gif|webp|avif|bmp|ico)$/i;
const [LINK, SUBMODULE] = ['120000', '160000'];
const HUGE: Content = { kind: 'huge', text: '' };

export async function contentOf(
  { git, checkout }: Snapshots,
  name: string,
  version: string,
): Promise<Content> {
  const [mode, id = ''] = version.split(' ');
  if (mode === SUBMODULE) return { kind: 'text', text: `A submodule at ${id}\n` };
  if (Number(await git.run(checkout.path, ['cat-file', '-s', id])) > RECORDED_BYTES) return HUGE;
  // Filters give what git-crypt has encrypted, and what Git LFS keeps elsewhere.
  const reading = mode === LINK ? ['blob', id] : ['--filters', `--path=${name}`, id];
  const base64 = await git.with({}, 'base64').run(checkout.path, ['cat-file', ...reading]);
  const bytes = Buffer.from(base64, 'base64');
  if (mode === LINK) return { kind: 'text', text: `A link to ${bytes.toString()}\n` };
  if (bytes.length > RECORDED_BYTES || bytes.toString('utf8', 0, STAND_IN.length) === STAND_IN) return HUGE;
  if (IMAGE.test(name)) return { kind: 'image', text: base64 };
  if (bytes.length > DIFFED_BYTES) return HUGE;
  const text = bytesToText(bytes)?.text;
  return text === undefined ? { kind: 'binary', text: '' } : { kind: 'text', text };
}
