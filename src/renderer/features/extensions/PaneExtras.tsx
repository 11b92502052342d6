// What extensions show above a pane's jobs: their status lines, then their widgets. With none, it takes no room.
import './extras.css';
import type { ReactNode } from 'react';
import { panesOf } from '@shared/layout';
import type { PaneState } from '@shared/state';
import { currentTab } from '../../workbench/current';
import { useUi } from '../../workbench/workbench';

/** Keys, so that a widget keeps its state when one before it goes. */
const keys = new WeakMap<object, number>();
let lastKey = 0;

function keyOf(widget: object): number {
  const key = keys.get(widget) ?? ++lastKey;
  keys.set(widget, key);
  return key;
}

export function PaneExtras({ pane }: { pane: PaneState }): ReactNode {
  const widgets = useUi((state) => state.contributions.widgets);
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
      {widgets.map((Widget) => (
        <Widget key={keyOf(Widget)} pane={pane} showing={showing} />
      ))}
    </div>
  );
}
