import './pane.css';
import { type FocusEvent, memo, type ReactNode, useEffect, useLayoutEffect, useState } from 'react';
import type { PaneId } from '@shared/ids';
import type { Rect } from '@shared/layout';
import { providerName } from '@shared/providers';
import type { PaneState } from '@shared/state';
import { rectStyle } from '../../ui/rect-style';
import { paneSelector } from '../current';
import { drawerHasKeyboard, setDrawerFocused } from '../keyboard';
import { Outlet } from '../Outlet';
import { PanelArea } from '../panels/PanelArea';
import { usePanelKeyboard } from '../panels/use-panel-keyboard';
import { TerminalSurface } from '../terminal/TerminalSurface';
import { useUi, useWorkbench } from '../workbench';
import { PaneHeader } from './PaneHeader';
import { PaneStrip } from './PaneStrip';

interface Place {
  /** Absent while it is off screen. */
  rect: Rect | undefined;
  focused: boolean;
}

/** A pane that has never been shown costs no terminal. Once shown it keeps one, with its scroll position. */
export const Pane = memo(function Pane({ id, ...place }: Place & { id: PaneId }): ReactNode {
  const [shown, setShown] = useState(false);
  if (place.rect && !shown) setShown(true);
  const pane = useUi((state) => (shown ? state.app.panes[id] : undefined));
  return pane && <ShownPane pane={pane} {...place} />;
});

function ShownPane({ pane, rect, focused }: Place & { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const inDrawer = useUi((state) => drawerHasKeyboard(state, pane));
  const [inPanel, noteFocus] = usePanelKeyboard(pane.id, focused, inDrawer);
  const panelsHidden = useUi((state) => state.panelsHidden?.pane === pane.id);
  const typing = focused && (panelsHidden || !inPanel);
  const view = workbench.viewOf(pane);
  const viewWantsKeys = useUi(
    (state) =>
      (view !== undefined || pane.waiting || pane.unstarted) && focused && !inDrawer && state.dialog === null,
  );
  const selector = paneSelector(pane);
  // Until its view has loaded, or its process has started, nothing here takes the keyboard, and keys must not go on
  // to the shell that had them.
  useLayoutEffect(() => {
    const active = document.activeElement;
    if (viewWantsKeys && active instanceof HTMLElement && !active.closest(selector)) active.blur();
  }, [viewWantsKeys, selector]);

  const wantsShell = rect !== undefined && pane.unstarted;
  useEffect(() => {
    if (!wantsShell) return undefined;
    workbench.client.send({ type: 'follow', pane: pane.id });
    return () => workbench.client.send({ type: 'unfollow', pane: pane.id });
  }, [workbench, wantsShell, pane.id]);

  const takeFocus = (event: FocusEvent): void => {
    noteFocus(event);
    if (!focused) workbench.act('panes.focus', { id: pane.id });
  };
  return (
    <section
      className="pane"
      aria-label={pane.title}
      data-pane={pane.id}
      data-drop-pane={pane.id}
      data-focused={focused || undefined}
      data-panels-hidden={panelsHidden || undefined}
      hidden={!rect}
      style={rect && rectStyle(rect)}
      onFocusCapture={takeFocus}
    >
      <PaneHeader pane={pane} />
      <PanelArea pane={pane} showing={rect !== undefined && !panelsHidden}>
        <div
          className="pane-body"
          // So that a click anywhere in a view focuses its pane.
          tabIndex={view || pane.waiting ? -1 : undefined}
          onFocus={() => setDrawerFocused(workbench, pane, false)}
        >
          {pane.shell && (
            <TerminalSurface
              key={pane.shell.generation}
              shell={pane.shell}
              label={`Terminal ${pane.title}`}
              showing={rect !== undefined}
              focused={typing && !inDrawer}
            />
          )}
          {pane.waiting && pane.view === 'term' && (
            <div className="empty">
              <h2>{pane.provider ? providerName(pane.provider) : pane.title}</h2>
              <p>
                It starts{' '}
                {pane.worktree || pane.provider
                  ? 'once its worktree is ready'
                  : 'once you have allowed the commands, and any set-up has finished'}
                .
              </p>
            </div>
          )}
          {!view && <Outlet name="paneActivity" pane={pane} />}
          <PaneStrip pane={pane} />
          {pane.view === 'agent' && !view && (
            <div className="empty">
              <h2>{pane.title}</h2>
              <p>
                {pane.statusMessage ??
                  'A program opened this pane for an agent. Open the shared shell below to see its work.'}
              </p>
            </div>
          )}
          {view ? (
            <view.View pane={pane} showing={rect !== undefined} focused={typing && !inDrawer} />
          ) : (
            // A question floats over a terminal, whose size only the person changes.
            <div className="pane-afloat">
              <Outlet name="paneQuestions" pane={pane} />
            </div>
          )}
        </div>
      </PanelArea>
      <Outlet name="drawer" pane={pane} showing={rect !== undefined} focused={typing && inDrawer} />
    </section>
  );
}
