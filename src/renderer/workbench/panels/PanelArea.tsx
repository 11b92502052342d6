// A pane's body and its panels. All are children of one element and placed by their rectangles, so that no
// arrangement remounts any of them.
import './panels.css';
import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import { rectStyle } from '../../ui/rect-style';
import { useUi } from '../workbench';
import { layOut } from './arrangement';
import { PanelFrame } from './PanelFrame';

interface Props {
  pane: PaneState;
  showing: boolean;
  children: ReactNode;
}

export function PanelArea({ pane, showing, children }: Props): ReactNode {
  const panels = useUi((state) => state.panels);
  const slots = useUi((state) => state.arrangements[pane.id]);
  const visible = useUi((state) => showing && state.pageVisible);
  const open = slots?.filter((slot) => slot.open && panels.some(({ id }) => id === slot.id)) ?? [];
  const { body, placed } = layOut(open);
  return (
    <div className="panel-area">
      <div className="panel-rest" style={rectStyle(body)}>
        {children}
      </div>
      {placed.map(({ slot, rect }) => {
        const panel = panels.find(({ id }) => id === slot.id);
        return (
          panel && (
            <PanelFrame key={slot.id} pane={pane} panel={panel} slot={slot} rect={rect} showing={visible} />
          )
        );
      })}
    </div>
  );
}
