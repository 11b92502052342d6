import { type Feature, onPane } from '../../workbench/workbench';
import { OtherAgents } from './OtherAgents';

export const teamwork = {
  commands: {
    'pane.teammate': onPane((workbench, { id, teammateIn }) =>
      workbench.act('panes.update', { id, teammate: teammateIn === null }),
    ),
  },
  outlets: { paneBadges: OtherAgents },
} satisfies Feature;
