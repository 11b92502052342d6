// Finding a pane by what a person or a model calls it.
import type { PaneSummary } from '@shared/api/panes';

/** What lists show of an id. Any start of one that is at least `SHORTEST_ID` long names its pane. */
const SHOWN_ID = 8;
const SHORTEST_ID = 4;

export const shortId = (id: string): string => id.slice(0, SHOWN_ID);

export function paneNamed(panes: readonly PaneSummary[], name: string): PaneSummary {
  const folded = (text: string): string => text.trim().normalize().toLowerCase();
  // A program chooses its own title, so an id comes first: no title can stand in the way of one.
  const ways: ((pane: PaneSummary) => boolean)[] = [
    ({ block_id }) => name.length >= SHOWN_ID && block_id.startsWith(name),
    ({ title }) => title === name,
    ({ title }) => folded(title) === folded(name),
    ({ block_id }) => name.length >= SHORTEST_ID && block_id.startsWith(name),
  ];
  const found = ways.map((way) => panes.filter(way)).find((matches) => matches.length > 0) ?? [];
  const [only] = found;
  if (only && found.length === 1) return only;
  const choices = (only ? found : panes).map(
    ({ block_id, title }) => `${shortId(block_id)} ${JSON.stringify(title)}`,
  );
  const problem = only
    ? `${found.length} panes are called ${JSON.stringify(name)}, so use an id`
    : `No pane is called ${JSON.stringify(name)}. There are`;
  throw new Error(`${problem}: ${choices.join(', ') || 'none'}.`);
}
