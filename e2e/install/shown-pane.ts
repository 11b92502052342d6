import type { Client } from '../../test/support/client';
import { until } from '../../test/support/wait';

/** Opens a tiny pane, and gives its id once it has grown. Only a window that shows a pane resizes it. */
export async function shownPane(owner: Client): Promise<string> {
  const { block_id: pane } = await owner.post('panes', { view: 'term', focus: true, rows: 5, cols: 20 });
  await until(
    () => owner.get(`shells/${pane}/screen`),
    ({ cols }) => cols > 20,
  );
  return pane;
}
