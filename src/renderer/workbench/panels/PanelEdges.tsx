// The splitters that resize a panel: its inner edge when docked, and its right and bottom when it floats.
import type { ReactNode } from 'react';
import type { PanelSlot } from '@shared/api/panels';
import type { Rect, Split } from '@shared/layout';
import { Splitter } from '../../ui/Splitter';
import { type Arrangement, keptInside, withChanged, withEdgeSize } from './arrangement';

interface Props {
  title: string;
  slot: PanelSlot;
  rect: Rect;
  change(how: (slots: Arrangement) => Arrangement): void;
}

const STYLES = {
  left: { left: 0, top: 0, height: '100%' },
  right: { left: '100%', top: 0, height: '100%' },
  top: { left: 0, top: 0, width: '100%' },
  bottom: { left: 0, top: '100%', width: '100%' },
};

export function PanelEdges(props: Props): ReactNode {
  const { title, slot, rect } = props;
  const edge = (side: keyof typeof STYLES, ratio: number, onMove: (ratio: number) => void): ReactNode => {
    const axis: Split['axis'] = side === 'left' || side === 'right' ? 'row' : 'column';
    return (
      <Splitter
        label={`${axis === 'row' ? 'Width' : 'Height'} of the ${title} panel`}
        axis={axis}
        ratio={ratio}
        style={STYLES[side]}
        within=".panel-area"
        onMove={onMove}
      />
    );
  };
  const resize = (size: number): void => props.change((slots) => withEdgeSize(slots, slot.place, size));
  const stretch = (size: Partial<Rect>): void =>
    props.change((slots) => withChanged(slots, slot.id, { float: keptInside({ ...rect, ...size }) }));

  if (slot.place === 'left') return edge('right', rect.width, resize);
  if (slot.place === 'right') return edge('left', rect.x, (ratio) => resize(1 - ratio));
  if (slot.place === 'bottom') return edge('top', rect.y, (ratio) => resize(1 - ratio));
  return (
    <>
      {edge('right', rect.x + rect.width, (ratio) => stretch({ width: ratio - rect.x }))}
      {edge('bottom', rect.y + rect.height, (ratio) => stretch({ height: ratio - rect.y }))}
    </>
  );
}
