// Which of a pane's panels are open, and the room that each gets. Lengths are shares of the pane.
import { clamp } from 'es-toolkit';
import { OPEN_PANELS, type PanelSlot, REMEMBERED_PANELS } from '@shared/api/panels';
import type { Rect } from '@shared/layout';

export type Place = PanelSlot['place'];
export type Arrangement = readonly PanelSlot[];

/** The least that a panel, or what the panels leave of the pane, may shrink to. */
const LEAST = 0.2;
const FIRST_SIZE = 0.4;
const FIRST_FLOAT: Rect = { x: 0.45, y: 0.05, width: 0.5, height: 0.6 };

/** With no room left, the oldest open panel closes, passing over the `spared` if it can. */
export function withOpened(slots: Arrangement, id: string, spared: readonly string[] = []): Arrangement {
  const known = slots.find((slot) => slot.id === id);
  if (known?.open) return slots;
  const others = slots.filter((slot) => slot !== known);
  const staying = others
    .filter(({ open }) => open)
    .toSorted((a, b) => Number(spared.includes(a.id)) - Number(spared.includes(b.id)))
    .slice(1 - OPEN_PANELS);
  const slot = known ?? { id, place: 'right' as const, size: FIRST_SIZE, float: FIRST_FLOAT };
  const closed = others
    .filter((other) => !staying.includes(other))
    .map((other) => ({ ...other, open: false }));
  return [...closed, ...staying, { ...slot, open: true }].slice(-REMEMBERED_PANELS);
}

/** An open slot whose panel is absent becomes the oldest, so that it gives way before any that is on show. */
export function withAbsentFirst(slots: Arrangement, exists: (id: string) => boolean): Arrangement {
  const absent = slots.filter(({ id, open }) => open && !exists(id));
  return [...absent, ...slots.filter((slot) => !absent.includes(slot))];
}

export function withChanged(slots: Arrangement, id: string, changes: Partial<PanelSlot>): Arrangement {
  return slots.map((slot) => (slot.id === id ? { ...slot, ...changes } : slot));
}

/** Panels at one edge share its size. */
export function withEdgeSize(slots: Arrangement, place: Place, wanted: number): Arrangement {
  const size = clamp(wanted, LEAST, 1 - LEAST);
  return slots.map((slot) => (slot.open && slot.place === place ? { ...slot, size } : slot));
}

/** The rectangle, moved as little as will put all of it inside the pane. */
export function keptInside(rect: Rect): Rect {
  const [width, height] = [clamp(rect.width, LEAST, 1), clamp(rect.height, LEAST, 1)];
  return { x: clamp(rect.x, 0, 1 - width), y: clamp(rect.y, 0, 1 - height), width, height };
}

/** The sides take the pane's full height, and the bottom lies between them. */
export function layOut(open: Arrangement): { body: Rect; placed: { slot: PanelSlot; rect: Rect }[] } {
  const at = (place: Place): PanelSlot[] => open.filter((slot) => slot.place === place);
  const sizeAt = (place: Place): number => {
    const [first] = at(place);
    return first ? clamp(first.size, LEAST, 1 - LEAST) : 0;
  };
  const squeeze = Math.min(1, (1 - LEAST) / (sizeAt('left') + sizeAt('right')));
  const [left, right, bottom] = [sizeAt('left') * squeeze, sizeAt('right') * squeeze, sizeAt('bottom')];
  const body = { x: left, y: 0, width: 1 - left - right, height: 1 - bottom };
  const rectOf = (slot: PanelSlot): Rect => {
    if (slot.place === 'float') return keptInside(slot.float);
    const share = 1 / at(slot.place).length;
    const start = share * at(slot.place).indexOf(slot);
    if (slot.place === 'left') return { x: 0, y: start, width: left, height: share };
    if (slot.place === 'right') return { x: 1 - right, y: start, width: right, height: share };
    return { x: left + start * body.width, y: body.height, width: share * body.width, height: bottom };
  };
  return { body, placed: open.map((slot) => ({ slot, rect: rectOf(slot) })) };
}
