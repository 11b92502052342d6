// Font zoom: pixels added to the `font.size` setting. The window keeps it, so resetting has a size to go back to.
import { useSyncExternalStore } from 'react';
import { Settings } from '@shared/settings/schema';

const KEY = 'font-zoom';
const SIZES = Settings.shape['font.size'].unwrap();

function zoomed(base: number): number {
  const size = base + (Number(localStorage.getItem(KEY)) || 0);
  return Math.min(SIZES.maxValue ?? size, Math.max(SIZES.minValue ?? size, size));
}

export function setZoom(pixels: number): void {
  localStorage.setItem(KEY, String(pixels));
  window.dispatchEvent(new Event(KEY));
}

export function stepZoom(base: number, step: number): void {
  setZoom(zoomed(base) + step - base);
}

function subscribe(listener: () => void): () => void {
  window.addEventListener(KEY, listener);
  return () => window.removeEventListener(KEY, listener);
}

export function useZoomedSize(base: number): number {
  return useSyncExternalStore(subscribe, () => zoomed(base));
}
