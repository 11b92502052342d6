// Font zoom: pixels added to the `font.size` setting. The window keeps it, so resetting has a size to go back to.
import { useSyncExternalStore } from 'react';
import { Settings } from '@shared/settings/schema';
import { Signal, type Unsubscribe } from '@shared/signal';

const KEY = 'font-zoom';
const changed = new Signal();
const subscribe = (listener: () => void): Unsubscribe => changed.on(listener);
const SIZES = Settings.shape['font.size'].unwrap();

function zoomed(base: number): number {
  const size = base + (Number(localStorage.getItem(KEY)) || 0);
  return Math.min(SIZES.maxValue ?? size, Math.max(SIZES.minValue ?? size, size));
}

export function setZoom(pixels: number): void {
  localStorage.setItem(KEY, String(pixels));
  changed.emit();
}

export function stepZoom(base: number, step: number): void {
  setZoom(zoomed(base) + step - base);
}

export function useZoomedSize(base: number): number {
  return useSyncExternalStore(subscribe, () => zoomed(base));
}
