// The buttons that extensions put on a tool's card.
import type { ReactNode } from 'react';
import type { Card, CardAction } from 'tandem-extension';
import type { PaneId } from '@shared/ids';
import { liveList } from '../../ui/live-list';
import { useAdded } from '../../workbench/added';
import { useWorkbench } from '../../workbench/workbench';

export const cardActions = liveList<CardAction>();

export function CardActions({ pane, card }: { pane: PaneId; card: Card }): ReactNode {
  const workbench = useWorkbench();
  const actions = useAdded(cardActions).filter((action) => action.when(card));
  if (actions.length === 0) return null;
  return (
    <div className="tool-note card-actions">
      {actions.map((action, index) => (
        <button
          key={index}
          onClick={() => {
            const state = workbench.state.app.panes[pane];
            if (state) void action.run(card, state);
          }}
        >
          {action.label}
        </button>
      ))}
    </div>
  );
}
