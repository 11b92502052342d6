// Finding a pane or a device by what a person or a model calls it.
import type { PaneSummary } from '@shared/api/panes';
import { printable } from '../print';

/** What lists show of an id. Any start of one that is at least `SHORTEST_ID` long names its pane. */
const SHOWN_ID = 8;
const SHORTEST_ID = 4;

export const shortId = (id: string): string => id.slice(0, SHOWN_ID);

interface Names {
  id: string;
  title: string;
}

/** As lists print a title, and in any case. */
const folded = (text: string): string =>
  printable(text).replaceAll(/\s+/g, ' ').trim().normalize().toLowerCase();

/** It takes whatever a list or an error prints for one: a title, in quotes or not, or an id, with its star or not. */
export function oneNamed<T>(noun: string, all: readonly T[], namesOf: (item: T) => Names, name: string): T {
  const start = name.trim().toLowerCase().replace(/\*$/, '');
  // A program or a device chooses its own title, so an id comes first: no title can stand in the way of one.
  const ways: ((names: Names) => boolean)[] = [
    ({ id }) => start.length >= SHOWN_ID && id.startsWith(start),
    ({ title }) => title === name,
    ({ title }) => folded(title) === folded(name),
    ({ title }) => folded(JSON.stringify(title)) === folded(name),
    ({ id }) => start.length >= SHORTEST_ID && id.startsWith(start),
  ];
  const found =
    ways.map((way) => all.filter((item) => way(namesOf(item)))).find((matches) => matches.length > 0) ?? [];
  const [only] = found;
  if (only && found.length === 1) return only;
  const choices = (only ? found : all)
    .map(namesOf)
    .map(({ id, title }) => `${shortId(id)} ${printable(JSON.stringify(title))}`);
  const problem = only
    ? `${found.length} ${noun}s are called ${JSON.stringify(name)}, so use an id`
    : `No ${noun} is called ${JSON.stringify(name)}. There are`;
  throw new Error(`${problem}: ${choices.join(', ') || 'none'}.`);
}

export function paneNamed(panes: readonly PaneSummary[], name: string): PaneSummary {
  return oneNamed('pane', panes, ({ block_id, title }) => ({ id: block_id, title }), name);
}
