// Where a panel goes when its header is dragged, or has a key pressed on it.
import type { KeyboardEvent, PointerEvent } from 'react';
import type { PanelSlot } from '@shared/api/panels';
import { drag } from '../../ui/drag';
import { keptInside, type Place } from './arrangement';

export type Move = (changes: Partial<PanelSlot>) => void;

/** The share of the pane, from each edge, in which a drop docks the panel. Anywhere else it floats. */
const EDGE_ZONE = 0.15;
const KEY_STEP = 0.05;
const ARROWS: Readonly<Record<string, { place: Place; x: number; y: number }>> = {
  ArrowLeft: { place: 'left', x: -KEY_STEP, y: 0 },
  ArrowRight: { place: 'right', x: KEY_STEP, y: 0 },
  ArrowDown: { place: 'bottom', x: 0, y: KEY_STEP },
  ArrowUp: { place: 'float', x: 0, y: -KEY_STEP },
};

export function moveByKey(event: KeyboardEvent, { place, float }: PanelSlot, move: Move): void {
  const arrow = ARROWS[event.key];
  if (!arrow) return;
  event.preventDefault();
  if (!event.shiftKey) move({ place: arrow.place });
  else if (place === 'float')
    move({ float: keptInside({ ...float, x: float.x + arrow.x, y: float.y + arrow.y }) });
}

export function dragPanel(start: PointerEvent<HTMLElement>, { float }: PanelSlot, move: Move): void {
  const element = start.currentTarget.closest<HTMLElement>('.panel-area');
  const frame = start.currentTarget.closest('.panel')?.getBoundingClientRect();
  if (!element || !frame) return;
  const grip = { share: (start.clientX - frame.left) / frame.width, top: start.clientY - frame.top };
  drag(start, (under, { clientX, clientY }) => {
    if (!element.parentElement?.contains(under)) return undefined;
    const area = element.getBoundingClientRect();
    const [x, y] = [(clientX - area.left) / area.width, (clientY - area.top) / area.height];
    const nearest = Math.min(x, 1 - x, 1 - y);
    if (nearest < EDGE_ZONE) {
      const place = nearest === x ? 'left' : nearest === 1 - x ? 'right' : 'bottom';
      return { element, zone: place, drop: () => move({ place }) };
    }
    const rect = keptInside({ ...float, x: x - grip.share * float.width, y: y - grip.top / area.height });
    for (const [name, share] of Object.entries(rect))
      element.style.setProperty(`--drop-${name}`, String(share));
    return { element, zone: 'whole', drop: () => move({ place: 'float', float: rect }) };
  });
}
