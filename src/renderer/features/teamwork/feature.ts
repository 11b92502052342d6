import { type Feature, onPane } from '../../workbench/workbench';
import { toggleManager } from './Manager';
import { OtherAgents } from './OtherAgents';

export const teamwork = {
  commands: {
    'pane.teammate': onPane((workbench, { id, teammateIn }) =>
      workbench.act('panes.update', { id, teammate: teammateIn === null }),
    ),
    'pane.manager': onPane(toggleManager),
  },
  outlets: { paneBadges: OtherAgents },
} satisfies Feature;
