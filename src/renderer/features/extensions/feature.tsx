import type { Feature } from '../../workbench/workbench';
import { CardActions } from './CardActions';
import type { FeatureApi } from './client-api';
import { Extensions } from './Extensions';
import { loadExtensions } from './load';
import { PaneExtras } from './PaneExtras';

export const extensions = (features: FeatureApi): Feature => ({
  start: async (workbench) => (workbench.client.machine ? undefined : loadExtensions(workbench, features)),
  entryActions: (_workbench, pane) => ({ cardActions: (card) => <CardActions pane={pane} card={card} /> }),
  outlets: {
    paneActivity: PaneExtras,
    settings: ({ section }) => section === 'extensions' && <Extensions />,
  },
});
