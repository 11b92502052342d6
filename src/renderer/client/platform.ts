// Where this page runs, which in a browser need not be where the shells do.
import { SERVED_QUERY } from '@shared/bridge';
import type { AppState } from '@shared/state';

/** Only the desktop window has the bridge. */
export const IN_BROWSER = !('tandem' in globalThis);

/** The desktop window shows a `tandem serve`, which goes on without it. */
export const BESIDE_SERVER = !IN_BROWSER && location.search === SERVED_QUERY;

function systemOf(agent: string): AppState['os'] {
  if (/Macintosh|iPhone|iPad/.test(agent)) return 'macos';
  return agent.includes('Windows') ? 'windows' : 'linux';
}

/** The system whose keys and clicks the person is used to. */
export const KEYBOARD_OS = systemOf(navigator.userAgent);
