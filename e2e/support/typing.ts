// Real key events, sent without waiting for each to be answered. Playwright's own typing waits, and so has the page
// draw a frame for every character.
import type { CDPSession, Page } from '@playwright/test';

const sessions = new WeakMap<Page, CDPSession>();

/** Letters, digits and the space bar have their codes. The rest are known by their text, as on an unusual layout. */
function keyOf(key: string): { key: string; code?: string; windowsVirtualKeyCode?: number } {
  const upper = key.toUpperCase();
  const windowsVirtualKeyCode = upper.charCodeAt(0);
  if (/[a-z]/i.test(key)) return { key, code: `Key${upper}`, windowsVirtualKeyCode };
  if (/\d/.test(key)) return { key, code: `Digit${key}`, windowsVirtualKeyCode };
  return key === ' ' ? { key, code: 'Space', windowsVirtualKeyCode } : { key };
}

export async function typeQuickly(page: Page, text: string): Promise<void> {
  if (!/^[ -~]*$/.test(text)) return page.keyboard.type(text);
  const session = sessions.get(page) ?? (await page.context().newCDPSession(page));
  sessions.set(page, session);
  const send = () =>
    Promise.all(
      text
        .split('')
        .flatMap((key) => [
          session.send('Input.dispatchKeyEvent', { type: 'keyDown', text: key, ...keyOf(key) }),
          session.send('Input.dispatchKeyEvent', { type: 'keyUp', ...keyOf(key) }),
        ]),
    );
  // As one call, since Playwright takes a stack trace for each, and looks through all the steps before it.
  await (session as any)._wrapApiCall(send, { internal: true });
}
