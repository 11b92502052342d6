import { onPane } from '../../workbench/commands/action';
import type { Feature } from '../../workbench/workbench';
import { PaneCompany } from './PaneCompany';

export const teamwork = {
  commands: {
    'pane.teammate': onPane((workbench, { id, teammateIn }) =>
      workbench.act('panes.update', { id, teammate: teammateIn === null }),
    ),
  },
  outlets: { paneBadges: PaneCompany },
} satisfies Feature;
