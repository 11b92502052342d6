// What both entry points ask of V8 once they have started.
import { flushCompileCache } from 'node:module';
import { setFlagsFromString } from 'node:v8';

/** Well after the start, which writing the compiled code would slow. */
const STARTED_MS = 2000;

/** Saves compiled code for the next start, and keeps the heap's young generation at the size that starting needed. */
export function settleV8Soon(): void {
  setTimeout(() => {
    flushCompileCache();
    // One flood would otherwise grow it by 60 MB, which V8 keeps. This comes after the flush, because V8 refuses code
    // that was saved under other flags than those of the next start.
    setFlagsFromString('--semi-space-growth-factor=1');
  }, STARTED_MS).unref();
}
