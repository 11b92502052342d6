// Where panes are drawn. Every pane of every tab is a child of one element and is placed by its rectangle,
// so that no change of layout ever remounts a terminal.
import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { arrange, type Divider, leastExtent } from '@shared/layout';
import type { Tab } from '@shared/state';
import { percent } from '../../ui/rect-style';
import { Splitter } from '../../ui/Splitter';
import { CommandButton, Shortcut } from '../commands/CommandButton';
import { currentTab } from '../current';
import { useUi, useWorkbench } from '../workbench';
import { Pane } from './Pane';
import { useExtent } from './room';

function PaneDivider({ tab, divider }: { tab: Tab; divider: Divider }): ReactNode {
  const workbench = useWorkbench();
  const { path, axis, ratio, area } = divider;
  const style =
    axis === 'row'
      ? { left: percent(area.x + area.width * ratio), top: percent(area.y), height: percent(area.height) }
      : { top: percent(area.y + area.height * ratio), left: percent(area.x), width: percent(area.width) };
  return (
    <Splitter
      label="Resize panes"
      axis={axis}
      ratio={ratio}
      style={style}
      within=".stage-panes"
      area={area}
      onMove={(moved) => workbench.act('tabs.update', { id: tab.id, divider: { path, ratio: moved } })}
    />
  );
}

export function Stage(): ReactNode {
  const tab = useUi(({ app, onScreen }) => (onScreen ? currentTab(app) : undefined));
  const onScreen = useUi((state) => state.onScreen);
  const away = useUi(({ machine }) => machine !== null && machine.state !== 'connected');
  // Only which panes there are, so that a change within one draws no other.
  const ids = useUi(useShallow(({ app }) => Object.values(app.panes).map(({ id }) => id)));
  const reopenings = useUi(useShallow(({ app }) => Object.values(app.panes).map((pane) => pane.reopenings)));
  const stage = useRef<HTMLDivElement>(null);
  const extent = useExtent(stage);
  const { arrangement, least } = useMemo(() => {
    if (!tab) return {};
    const layout = tab.zoomed ? { pane: tab.focused } : tab.layout;
    const need = leastExtent(layout);
    const room = { width: Math.max(extent.width, need.width), height: Math.max(extent.height, need.height) };
    return { arrangement: arrange(layout, room), least: need };
  }, [tab, extent]);
  const dividers = arrangement?.dividers ?? [];
  // A window that has shrunk, or a program that splits panes, can leave too little room. The stage then scrolls.
  const [tooWide, tooTall] = [(least?.width ?? 0) > extent.width, (least?.height ?? 0) > extent.height];
  const follow = (tooWide || tooTall) && tab?.focused;
  useEffect(() => {
    if (follow)
      stage.current
        ?.querySelector(`[data-pane="${CSS.escape(follow)}"]`)
        ?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [follow]);
  return (
    <div
      ref={stage}
      className="stage"
      hidden={!onScreen}
      data-away={away || undefined}
      data-split={dividers.length > 0 || undefined}
      style={
        follow
          ? { overflowX: tooWide ? 'auto' : 'hidden', overflowY: tooTall ? 'auto' : 'hidden' }
          : undefined
      }
    >
      <div className="stage-panes" style={{ minWidth: least?.width, minHeight: least?.height }}>
        {ids.map((id, index) => (
          <Pane
            key={`${id} ${reopenings[index]}`}
            id={id}
            rect={arrangement?.rects.get(id)}
            focused={tab?.focused === id}
          />
        ))}
        {tab && dividers.map((divider) => <PaneDivider key={divider.path} tab={tab} divider={divider} />)}
        {!tab && !away && (
          <div className="empty">
            <h2>Nothing is open here</h2>
            <div className="stage-actions">
              <div>
                <CommandButton command="tab.new" className="button primary">
                  Open a terminal
                </CommandButton>
                <Shortcut command="tab.new" />
              </div>
              <div>
                <CommandButton command="agent.new">Start an agent</CommandButton>
                <Shortcut command="agent.new" />
              </div>
            </div>
          </div>
        )}
      </div>
    </div>
  );
}
