// One open panel: the header that moves it, its view, and the edges that resize it.
import { Ellipsis, X } from 'lucide-react';
import { Component, type CSSProperties, type KeyboardEvent, type ReactNode, Suspense } from 'react';
import type { PanelSlot } from '@shared/api/panels';
import { messageOf } from '@shared/errors';
import type { Rect } from '@shared/layout';
import type { PaneState } from '@shared/state';
import { EntryActionsContext } from '../../transcript/entry-actions';
import { onFirstClick } from '../../ui/first-click';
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

/** A view that throws, or whose code does not load, takes nothing else with it. */
class Contained extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    const { failure } = this.state;
    if (failure === undefined) return this.props.children;
    return <p className="panel-note problem">This panel failed: {failure}</p>;
  }
}

export function PanelFrame({ pane, panel, slot, rect, showing }: Props): ReactNode {
  const workbench = useWorkbench();
  const active = useUi(() => panel.active(pane));
  // Views are made of the transcript's components, but card actions are only for the pane's own transcript.
  const [actions] = usePaneEntryActions(pane.id, undefined, () => ({ cardActions: undefined }));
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
        <button
          className="icon-button"
          aria-label={`Place the ${panel.title} panel`}
          title="Dock or float"
          aria-haspopup="menu"
          onMouseDown={(event) => event.preventDefault()}
          onClick={(event) => openMenu(event.currentTarget)}
        >
          <Ellipsis />
        </button>
        <button
          className="icon-button"
          aria-label={`Hide the ${panel.title} panel`}
          title="Hide"
          onMouseDown={(event) => event.preventDefault()}
          onClick={onFirstClick(() => hidePanel(workbench, pane, panel.id))}
        >
          <X />
        </button>
      </div>
      <div className="panel-view">
        <Contained>
          <Suspense>
            <EntryActionsContext value={actions}>
              <panel.View pane={pane} showing={showing} />
            </EntryActionsContext>
          </Suspense>
        </Contained>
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
