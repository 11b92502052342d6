// The parts of an Office file find each other through relationships, not by fixed names.
import { posix } from 'node:path';
import { walk } from './xml.ts';
import type { Zip } from './zip.ts';

interface Link {
  /** The last word of its type, such as `slide`. */
  type: string;
  /** An entry's name, or an address outside the file. */
  target: string;
}

export type Links = Map<string | undefined, Link>;

/** By id. The part '' is the file as a whole. */
export async function linksOf(zip: Zip, part: string): Promise<Links> {
  const folder = posix.dirname(part);
  const name = posix.join(folder, '_rels', `${posix.basename(part)}.rels`);
  const links: Links = new Map();
  if (!zip.has(name)) return links;
  await walk(zip, name, {
    open(element) {
      let target = element.get('Target');
      if (element.name !== 'Relationship' || !target) return;
      if (element.get('TargetMode') !== 'External') {
        target = posix.join(target.startsWith('/') ? '.' : folder, target);
      }
      links.set(element.get('Id'), { type: posix.basename(element.get('Type') ?? ''), target });
    },
  });
  return links;
}

export function targetsOf(links: Links, type: string): string[] {
  return [...links.values()].filter((link) => link.type === type).map((link) => link.target);
}
