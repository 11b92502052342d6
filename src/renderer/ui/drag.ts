// Dragging with the pointer. The target under the pointer has the attribute `data-dropping` for as long as it is.
import type { PointerEvent as ReactPointerEvent } from 'react';
import type { Edge } from '@shared/layout';

/** A press that moves less than this is a click. */
const DRAG_THRESHOLD_PX = 5;

export interface DropTarget {
  element: HTMLElement;
  zone: Edge | 'whole';
  drop(): void;
}

export type FindTarget = (under: Element, event: PointerEvent) => DropTarget | undefined;

export function drag(start: ReactPointerEvent, find: FindTarget): void {
  if (start.button !== 0) return;
  const finished = new AbortController();
  const listening = { signal: finished.signal, capture: true };
  let target: DropTarget | undefined;
  const aim = (next: DropTarget | undefined): void => {
    target?.element.removeAttribute('data-dropping');
    next?.element.setAttribute('data-dropping', next.zone);
    target = next;
  };
  const finish = (): void => {
    aim(undefined);
    document.body.classList.remove('dragging');
    finished.abort();
  };
  const move = (event: PointerEvent): void => {
    if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) >= DRAG_THRESHOLD_PX) {
      document.body.classList.add('dragging');
    }
    const under = document.elementFromPoint(event.clientX, event.clientY);
    if (document.body.classList.contains('dragging')) aim(under ? find(under, event) : undefined);
  };
  const release = (): void => {
    target?.drop();
    finish();
  };
  const cancelOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape') return;
    event.stopPropagation();
    finish();
  };
  addEventListener('pointermove', move, listening);
  addEventListener('pointerup', release, listening);
  addEventListener('pointercancel', finish, listening);
  addEventListener('keydown', cancelOnEscape, listening);
}
