// Where this page runs, which in a browser need not be where the shells do.
import type { AppState } from '@shared/state';

/** Only the desktop window has the bridge. */
export const IN_BROWSER = !('tandem' in globalThis);

function systemOf(agent: string): AppState['os'] {
  if (/Macintosh|iPhone|iPad/.test(agent)) return 'macos';
  return agent.includes('Windows') ? 'windows' : 'linux';
}

/** The system whose keys and clicks the person is used to. */
export const KEYBOARD_OS = systemOf(navigator.userAgent);
