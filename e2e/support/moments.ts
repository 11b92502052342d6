// For states that pass by themselves, which a test on a busy machine would otherwise have to race.
import type { App } from './app';

/** Stops the clock that leases and bursts read while `work` runs. Timers and I/O go on. */
export async function withClockStopped(app: App, work: () => Promise<void>): Promise<void> {
  await app.electron.evaluate(() => {
    const now = performance.now();
    performance.now = () => now;
  });
  try {
    await work();
  } finally {
    await app.electron.evaluate(() => void Reflect.deleteProperty(performance, 'now'));
  }
}

/** From now on, notes the text of whatever matches, however briefly. What it gives reads those notes. */
export async function recordTexts(app: App, selector: string): Promise<() => Promise<string[]>> {
  const record = await app.page.evaluateHandle((wanted) => {
    const texts = new Set<string>();
    new MutationObserver(() => {
      for (const element of document.querySelectorAll(wanted))
        if (element.checkVisibility()) texts.add(element.textContent);
    }).observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
    return texts;
  }, selector);
  return () => record.evaluate((texts) => [...texts]);
}
