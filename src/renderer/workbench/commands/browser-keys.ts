// Shortcuts that a browser keeps for itself, and the keys that stand in for them there.
import { type Bindings, commandFor, type Shortcut } from '@shared/shortcuts';

/** What Chrome, Edge, Firefox or Safari acts on before a page can, with Ctrl+Shift, and on macOS with Cmd. */
const RESERVED = {
  mac: /^[TNWQMLR,\d]$/,
  other: /^([TNWQP]|PageUp|PageDown)$/,
};

/** Whether a page never hears this key. */
export function keptByBrowser(shortcut: Shortcut, mac: boolean): boolean {
  const { ctrl, alt, meta, key } = shortcut;
  if (inBrowser(shortcut, mac) !== shortcut) return true;
  return (
    !alt &&
    ((ctrl && /^(Tab|PageUp|PageDown)$/.test(key)) || ((mac ? meta : ctrl) && /^([TNWQ]|F4)$/.test(key)))
  );
}

/** Alt takes Ctrl's place, and on macOS Ctrl+Shift takes Cmd's, or with an arrow Ctrl takes Option's. Any other shortcut stays as it is. */
export function inBrowser(shortcut: Shortcut, mac: boolean): Shortcut {
  const { ctrl, alt, shift, meta, key } = shortcut;
  if (shortcut.after) return shortcut;
  // With Left or Right these change a Mac browser's tab.
  if (mac && meta && alt && !ctrl && !shift && /^(Left|Right|Up|Down)$/.test(key))
    return { ...shortcut, alt: false, ctrl: true };
  if (alt) return shortcut;
  if (mac)
    return meta && !ctrl && !shift && RESERVED.mac.test(key)
      ? { ...shortcut, meta: false, ctrl: true, shift: true }
      : shortcut;
  return ctrl && shift && !meta && RESERVED.other.test(key)
    ? { ...shortcut, ctrl: false, alt: true }
    : shortcut;
}

/** Quitting is left out: a browser could not start Tandem again. A stand-in that is taken stays with its command. */
export function browserBindings(bindings: Bindings, mac: boolean): Bindings {
  return new Map(
    [...bindings]
      .filter(([id]) => id !== 'app.quit')
      .map(([id, shortcut]) => {
        const moved = inBrowser(shortcut, mac);
        return [id, commandFor(bindings, moved) ? shortcut : moved];
      }),
  );
}
