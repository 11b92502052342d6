// Lists what a push would publish: every new commit's and tag's message, and every file that such a commit changes.
import { gitLines, gitRecords, type Objects } from './git';
import { publishedTips } from './published';

export interface Outgoing {
  /** The commit or tag that brings it. */
  origin: string;
  id: string;
  /** None for a message. */
  path?: string;
  /** The same file in the commit's parents. */
  before: string[];
}

const NO_OBJECT = /^0+$/;
const SUBMODULE_MODE = '160000';

const linesOf = (ids: string[]): string => ids.map((id) => `${id}\n`).join('');

async function* ofCommits(commits: string[]): AsyncGenerator<Outgoing> {
  // Of a merge, -c lists only the files that differ from every parent.
  const args = 'diff-tree --stdin --always --root -r -c -M --raw -z --no-abbrev'.split(' ');
  let origin = '';
  let change: string[] = [];
  let pathsToCome = 0;
  for await (const record of gitRecords(args, linesOf(commits), '\0')) {
    if (pathsToCome > 0) {
      if (--pathsToCome > 0) continue;
      // A mode for each parent and the result, an id for each of those, and a status.
      const sides = (change.length - 1) / 2;
      const [id, ...before] = change
        .slice(sides, -1)
        .map((blob, side) => (change[side] === SUBMODULE_MODE || NO_OBJECT.test(blob) ? '' : blob))
        .toReversed();
      if (id && !before.includes(id)) yield { origin, id, path: record, before: before.filter(Boolean) };
    } else if (record.startsWith(':')) {
      change = record.replace(/^:+/, '').split(' ');
      pathsToCome = /^:\d.* [RC]\d*$/.test(record) ? 2 : 1;
    } else if (record !== origin) {
      origin = record;
      yield { origin, id: origin, before: [] };
    }
  }
}

/** A ref may also name a tag, a tree or a single file. Commits are added to `heads`. */
async function* ofRef(objects: Objects, origin: string, heads: string[]): AsyncGenerator<Outgoing> {
  const [type] = await gitLines(['cat-file', '-t', origin]);
  if (type === 'commit') heads.push(origin);
  else if (type === 'blob') yield { origin, id: origin, path: '(a tagged file)', before: [] };
  else if (type === 'tree') {
    for await (const record of gitRecords(['ls-tree', '-r', '-z', '--full-tree', origin], '', '\0')) {
      const [, id, path] = /^\d+ blob (\w+)\t(.*)$/s.exec(record) ?? [];
      if (id) yield { origin, id, path, before: [] };
    }
  } else {
    yield { origin, id: origin, before: [] };
    let start = '';
    for await (const chunk of objects.read(origin)) if ((start += chunk).includes('\n')) break;
    yield* ofRef(objects, start.slice('object '.length, start.indexOf('\n')), heads);
  }
}

/** `refs` is what git gives a pre-push hook: a line of local name, local id, remote ref and remote id for each. */
export async function* outgoing(
  objects: Objects,
  push: { remote: string; url: string; refs: string },
): AsyncGenerator<Outgoing> {
  // Counted from the end, since the local name is as it was typed, and may have spaces.
  const updates = push.refs
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' ').slice(-3));
  const sent = new Set(updates.map(([id = '']) => id).filter((id) => !NO_OBJECT.test(id)));
  if (sent.size === 0) return;
  const replaced = updates.map(([, , id = '']) => id).filter((id) => !NO_OBJECT.test(id));
  const published = await publishedTips(push.remote, push.url, replaced);
  const heads: string[] = [];
  for (const id of sent) if (!published.includes(id)) yield* ofRef(objects, id, heads);
  if (heads.length === 0) return;
  const range = linesOf([...heads, ...published.map((id) => `^${id}`)]);
  yield* ofCommits(await gitLines(['rev-list', '--reverse', '--topo-order', '--stdin'], range));
}
