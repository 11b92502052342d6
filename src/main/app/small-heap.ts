import { setFlagsFromString } from 'node:v8';

/**
 * Keeps V8's young generation at its present size. Starting would grow it by 10 MB and one flood by 60, which V8 keeps.
 * V8 refuses compiled code that was saved under other flags, so call this before any is loaded, or after it is saved.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
}
