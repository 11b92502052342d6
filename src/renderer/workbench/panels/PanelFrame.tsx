// One open panel: the header that moves it, its view, and the edges that resize it.
import { Ellipsis, X } from 'lucide-react';
import { type CSSProperties, type KeyboardEvent, type ReactNode, Suspense } from 'react';
import type { PanelSlot } from '@shared/api/panels';
import { messageOf } from '@shared/errors';
import type { Rect } from '@shared/layout';
import type { PaneState } from '@shared/state';
import { EntryActionsContext } from '../../transcript/entry-actions';
import { Boundary } from '../../ui/Boundary';
import { onFirstClick } from '../../ui/first-click';
import { IconButton } from '../../ui/IconButton';
import { percent, rectStyle } from '../../ui/rect-style';
import { openMenuBelow } from '../dialogs/ContextMenu';
import { goToPane } from '../keyboard';
import type { Panel } from '../outlets';
import { usePaneEntryActions } from '../transcript/entry-actions';
import { useUi, useWorkbench } from '../workbench';
import { hidePanel, rearrange } from './actions';
import { type Place, withChanged } from './arrangement';
import { dragPanel, type Move, moveByKey } from './moving';
import { PanelEdges } from './PanelEdges';

interface Props {
  pane: PaneState;
  panel: Panel;
  slot: PanelSlot;
  rect: Rect;
  showing: boolean;
}

const PLACES: [Place, string][] = [
  ['left', 'Dock Left'],
  ['right', 'Dock Right'],
  ['bottom', 'Dock at the Bottom'],
  ['float', 'Float'],
];

/** The style sheet places a panel at `--top`, and lifts a floating one if the composer would be beneath it. */
function frameStyle(rect: Rect): CSSProperties {
  return { ...rectStyle(rect), top: undefined, '--top': percent(rect.y) } as CSSProperties;
}

export function PanelFrame({ pane, panel, slot, rect, showing }: Props): ReactNode {
  const workbench = useWorkbench();
  const active = useUi(() => panel.active(pane));
  // Views are made of the transcript's components, but card actions are only for the pane's own transcript.
  const [actions] = usePaneEntryActions(pane.id, () => ({ cardActions: undefined }));
  const move: Move = (changes) =>
    rearrange(workbench, pane.id, (slots) => withChanged(slots, slot.id, changes));
  const openMenu = (button: Element): void =>
    openMenuBelow(workbench, button, [
      PLACES.map(([place, label]) => ({ label, disabled: place === slot.place, run: () => move({ place }) })),
    ]);
  const leaveOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || event.defaultPrevented) return;
    event.preventDefault();
    void goToPane(workbench, pane.id);
  };
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- Escape works from anywhere in it
    <section
      className="panel"
      aria-label={panel.title}
      data-panel={panel.id}
      data-place={slot.place}
      style={frameStyle(rect)}
      tabIndex={-1}
      onKeyDown={leaveOnEscape}
    >
      <div className="panel-header">
        <button
          className="panel-handle"
          aria-label={`Move the ${panel.title} panel`}
          title="Drag to move. Left, Right and Down dock it, and Up floats it"
          onMouseDown={(event) => event.preventDefault()}
          onPointerDown={(event) => dragPanel(event, slot, move)}
          onKeyDown={(event) => moveByKey(event, slot, move)}
          // A click that counts no presses is the Enter key, or a screen reader.
          onClick={(event) => event.detail === 0 && openMenu(event.currentTarget)}
        >
          <span data-activity={active || undefined}>
            <panel.icon />
          </span>
          <span className="clip">{panel.title}</span>
        </button>
        <IconButton
          icon={Ellipsis}
          label={`Place the ${panel.title} panel`}
          title="Dock or float"
          aria-haspopup="menu"
          keepsKeyboard
          onClick={(event) => openMenu(event.currentTarget)}
        />
        <IconButton
          icon={X}
          label={`Hide the ${panel.title} panel`}
          title="Hide"
          keepsKeyboard
          onClick={onFirstClick(() => hidePanel(workbench, pane, panel.id))}
        />
      </div>
      <div className="panel-view">
        <Boundary
          instead={(error) => <p className="panel-note problem">This panel failed: {messageOf(error)}</p>}
        >
          <Suspense>
            <EntryActionsContext value={actions}>
              <panel.View pane={pane} showing={showing} />
            </EntryActionsContext>
          </Suspense>
        </Boundary>
      </div>
      <PanelEdges
        title={panel.title}
        slot={slot}
        rect={rect}
        change={(how) => rearrange(workbench, pane.id, how)}
      />
    </section>
  );
}
