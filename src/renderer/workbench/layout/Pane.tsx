import './pane.css';
import { type FocusEvent, memo, type ReactNode, useLayoutEffect, useState } from 'react';
import type { Rect } from '@shared/layout';
import type { PaneState } from '@shared/state';
import { PaneApproval } from '../../features/approvals/PaneApproval';
import { ConversationPane } from '../../features/conversation/ConversationPane';
import { Drawer } from '../../features/drawer/Drawer';
import { JobTray } from '../../features/jobs/JobTray';
import { rectStyle } from '../../ui/rect-style';
import { converses, drawerHasKeyboard, paneSelector, setDrawerFocused } from '../current';
import { PanelArea } from '../panels/PanelArea';
import { usePanelKeyboard } from '../panels/use-panel-keyboard';
import { TerminalSurface } from '../terminal/TerminalSurface';
import { useUi, useWorkbench } from '../workbench';
import { PaneHeader } from './PaneHeader';
import { PaneStrip } from './PaneStrip';

interface Props {
  pane: PaneState;
  /** Absent while it is off screen. */
  rect: Rect | undefined;
  focused: boolean;
}

export const Pane = memo(function Pane({ pane, rect, focused }: Props): ReactNode {
  const workbench = useWorkbench();
  const inDrawer = useUi((state) => drawerHasKeyboard(state, pane));
  const [inPanel, noteFocus] = usePanelKeyboard(pane.id, focused, inDrawer);
  const voice = useUi((state) => pane.id in state.voice);
  const typing = focused && (voice || !inPanel);
  // A pane that has never been shown costs no terminal. Once shown it keeps one, with its scroll position.
  const [shown, setShown] = useState(false);
  if (rect && !shown) setShown(true);
  const conversing = converses(pane);
  const composing = useUi((state) => conversing && focused && !inDrawer && state.dialog === null);
  const selector = paneSelector(pane);
  // Until its conversation has loaded there is no composer, and keys must not go on to the shell that had them.
  useLayoutEffect(() => {
    const active = document.activeElement;
    if (composing && active instanceof HTMLElement && !active.closest(selector)) active.blur();
  }, [composing, selector]);
  if (!shown) return null;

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
      data-voice={voice || undefined}
      hidden={!rect}
      style={rect && rectStyle(rect)}
      onFocusCapture={takeFocus}
    >
      <PaneHeader pane={pane} />
      <PanelArea pane={pane} showing={rect !== undefined && !voice}>
        <div
          className="pane-body"
          // So that a click anywhere in a conversation focuses its pane.
          tabIndex={conversing ? -1 : undefined}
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
          {!converses(pane) && <JobTray pane={pane} />}
          <PaneStrip pane={pane} />
          {pane.view === 'agent' && !conversing && (
            <div className="empty">
              <h2>{pane.title}</h2>
              <p>
                {pane.statusMessage ??
                  'A program opened this pane for an agent. Open the shared shell below to see its work.'}
              </p>
            </div>
          )}
          {conversing ? (
            <ConversationPane pane={pane} showing={rect !== undefined} focused={typing && !inDrawer} />
          ) : (
            <PaneApproval pane={pane} />
          )}
        </div>
      </PanelArea>
      <Drawer pane={pane} showing={rect !== undefined} focused={typing && inDrawer} />
    </section>
  );
});
