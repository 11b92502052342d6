// The shortcuts in force on this page: the defaults, the person's own, and tmux's.
import type { BindableId } from '@shared/commands';
import { type Bindings, bindingsFor, rivalOf, type Shortcut } from '@shared/shortcuts';
import type { AppState } from '@shared/state';
import { tmuxChords } from '@shared/tmux-keys';
import { IN_BROWSER, KEYBOARD_OS } from '../../client/platform';
import { browserBindings } from './browser-keys';

export const MAC = KEYBOARD_OS === 'macos';

interface Keymap {
  bindings: Bindings;
  chords: readonly [BindableId, Shortcut][];
}

/** Every key press and every label needs it. */
const known = new WeakMap<AppState['settings'], Keymap>();

function keymapOf({ settings }: AppState): Keymap {
  let keymap = known.get(settings);
  if (keymap) return keymap;
  const all = IN_BROWSER ? browserBindings(bindingsFor(settings, MAC), MAC) : bindingsFor(settings, MAC);
  const own = new Map([...all].filter(([, { after }]) => after));
  const tmux = tmuxChords(settings.values['keyboard.tmuxPrefix'], MAC).filter(
    ([, chord]) => !rivalOf(own, chord),
  );
  // tmux's prefix takes its key from whichever command had that.
  const taken = tmux[0] && rivalOf(all, tmux[0][1]);
  keymap = { bindings: new Map([...all].filter(([id]) => id !== taken)), chords: [...own, ...tmux] };
  known.set(settings, keymap);
  return keymap;
}

/** Each command's own shortcut. tmux's chords come besides. */
export const bindingsOf = (app: AppState): Bindings => keymapOf(app).bindings;

export const chordsIn = (app: AppState): Keymap['chords'] => keymapOf(app).chords;
