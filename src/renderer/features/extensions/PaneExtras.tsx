// What extensions show above a pane's jobs: their status lines, then their widgets. With none, it takes no room.
import './extras.css';
import type { ComponentType, ReactNode } from 'react';
import type { ViewProps } from 'tandem-extension';
import { panesOf } from '@shared/layout';
import type { PaneState } from '@shared/state';
import { keyOf, liveList } from '../../ui/live-list';
import { useAdded } from '../../workbench/added';
import { currentTab } from '../../workbench/current';
import { useUi } from '../../workbench/workbench';

export const widgets = liveList<ComponentType<ViewProps>>();

export function PaneExtras({ pane }: { pane: PaneState }): ReactNode {
  const added = useAdded(widgets);
  const showing = useUi(({ app, pageVisible }) => {
    const tab = currentTab(app);
    return pageVisible && !!tab && (tab.zoomed ? [tab.focused] : panesOf(tab.layout)).includes(pane.id);
  });
  return (
    <div className="pane-extras" data-view={pane.view}>
      {pane.statuses.map((text, index) => (
        <output key={index} className="clip muted" title={text}>
          {text}
        </output>
      ))}
      {added.map((Widget) => (
        <Widget key={keyOf(Widget)} pane={pane} showing={showing} />
      ))}
    </div>
  );
}
