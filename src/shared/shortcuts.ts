// Shortcuts: reading them from text, matching them to key presses, and showing them.
import { isEqual } from 'es-toolkit';
import { type BindableId, type Command, COMMAND_IDS, COMMANDS, isAddedCommand } from './commands';

export interface Shortcut {
  ctrl: boolean;
  alt: boolean;
  shift: boolean;
  meta: boolean;
  /** An upper-case letter, a digit, unshifted punctuation, or one of `NAMED_KEYS`. In a chord, also any symbol. */
  key: string;
  /** For a chord: what is pressed first. */
  after?: Shortcut;
}

const FUNCTION_KEYS = Array.from({ length: 24 }, (_, index) => `F${index + 1}`);
const NAMED_KEYS = [
  ...'Enter Tab Space Backspace Delete Insert Escape Home End PageUp PageDown Up Down Left Right'.split(' '),
  ...FUNCTION_KEYS,
];
/** By their places on a US keyboard. */
const PUNCTUATION: Readonly<Record<string, string>> = {
  Minus: '-',
  Equal: '=',
  BracketLeft: '[',
  BracketRight: ']',
  Backslash: '\\',
  Semicolon: ';',
  Quote: "'",
  Comma: ',',
  Period: '.',
  Slash: '/',
  Backquote: '`',
};

/** Characters that name their key on every layout, with Shift or without. The quotes are Option with a bracket. */
const SURE_CHARACTERS = pairs(',, <, .. >. -- _- += [[ {[ “[ ]] }] ‘]');
/** The key codes that Windows defines for every layout, which browsers report on every system; and Firefox's. */
const KEY_CODES: Readonly<Record<number, string>> = {
  187: '=',
  188: ',',
  189: '-',
  190: '.',
  171: '=',
  173: '-',
};
/** What Shift makes of the other punctuation on a US or Dvorak keyboard. On German, `*` is Shift with plus. */
const SHIFTED_CHARACTERS = pairs(`:; "' ?/ |\\ ~\` *= ;,`);

/** Each word is a character, and the key that it stands for. */
function pairs(words: string): ReadonlyMap<string, string> {
  return new Map(words.split(' ').map((word) => [word.charAt(0), word.charAt(1)]));
}

/** What browsers and other programs call the same keys. */
const ALIASES = new Map([
  ['esc', 'escape'],
  ['return', 'enter'],
  ['del', 'delete'],
  ['pgup', 'pageup'],
  ['pgdn', 'pagedown'],
]);
/** With Shift alone these type nothing, and terminals have long used them to scroll and paste. */
const SHIFT_ONLY_KEYS = ['Insert', 'Home', 'End', 'PageUp', 'PageDown'];

/** The second key of a chord goes by the symbol that it types, as in tmux. */
const SYMBOL = /^[!-*,-@[-`{-~]$/;
const symbol = (key: string): Shortcut => ({ ctrl: false, alt: false, shift: false, meta: false, key });

/** A chord is two shortcuts with a space between them, as in `Ctrl+B C`. */
export function parseShortcut(text: string, mac: boolean): Shortcut | undefined {
  const [first = '', second, third] = text
    .trim()
    .replaceAll(/\s*\+\s*/g, '+')
    .split(/\s+/);
  const after = parseStroke(first, mac);
  if (second === undefined || !after) return after;
  const last = SYMBOL.test(second) ? symbol(second) : parseStroke(second, mac);
  return last && third === undefined ? { ...last, after } : undefined;
}

function parseStroke(text: string, mac: boolean): Shortcut | undefined {
  const parts = text.split('+').map((part) => part.trim().toLowerCase());
  const last = (parts.pop() ?? '').replace(/^arrow/, '');
  const name = ALIASES.get(last) ?? last;
  const single = /^[a-z\d]$/.test(name) || Object.values(PUNCTUATION).includes(name);
  const key = single ? name.toUpperCase() : NAMED_KEYS.find((known) => known.toLowerCase() === name);
  if (!key) return undefined;
  const shortcut = { ctrl: false, alt: false, shift: false, meta: false, key };
  for (const part of parts.flatMap((word) => (word !== 'mod' ? [word] : mac ? ['cmd'] : ['ctrl', 'shift']))) {
    if (part === 'ctrl' || part === 'control') shortcut.ctrl = true;
    else if (part === 'alt' || part === 'option') shortcut.alt = true;
    else if (part === 'shift') shortcut.shift = true;
    else if (['cmd', 'command', 'meta', 'super'].includes(part)) shortcut.meta = true;
    else return undefined;
  }
  return shortcut;
}

/** Whether binding it would take a key that is needed for typing. On macOS, Option types characters. */
export function swallowsTyping(shortcut: Shortcut, mac: boolean): boolean {
  const { ctrl, alt, shift, meta, key } = shortcut.after ?? shortcut;
  if (ctrl || meta || FUNCTION_KEYS.includes(key)) return false;
  if (alt) return mac && key.length === 1;
  return !(shift && SHIFT_ONLY_KEYS.includes(key));
}

export interface KeyPress {
  key: string;
  code: string;
  /** Unlike `code` it follows the layout, and unlike `key` it is the same with Shift. */
  keyCode?: number;
  ctrlKey: boolean;
  altKey: boolean;
  shiftKey: boolean;
  metaKey: boolean;
}

/**
 * Letters and punctuation go by what they type, so they follow the layout. The digit row goes by position, and so
 * does a key that types nothing that a shortcut can name, such as a Cyrillic letter.
 */
function keyOf({ key, code, keyCode = 0, shiftKey }: KeyPress): string | undefined {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  const named = key === ' ' ? 'Space' : key.replace(/^Arrow/, '');
  if (NAMED_KEYS.includes(named)) return named;
  const [, row, printed] = /^(Key|Digit)(.)$/.exec(code) ?? [];
  if (row === 'Digit') return printed;
  if (!/^[!-~“‘]$/.test(key)) return PUNCTUATION[code] ?? printed;
  // Hebrew and Greek have punctuation on keys that still count as letters.
  const letter = /[A-Z]/.exec(String.fromCodePoint(keyCode))?.[0];
  const typed = shiftKey ? SHIFTED_CHARACTERS.get(key) : undefined;
  return (
    SURE_CHARACTERS.get(key) ??
    KEY_CODES[keyCode] ??
    letter ??
    typed ??
    Object.values(PUNCTUATION).find((known) => known === key) ??
    PUNCTUATION[code]
  );
}

export function shortcutOf(press: KeyPress): Shortcut | undefined {
  const key = keyOf(press);
  if (!key) return undefined;
  return { ctrl: press.ctrlKey, alt: press.altKey, shift: press.shiftKey, meta: press.metaKey, key };
}

/** The chords that a key could complete, the likelier first. AltGr shows as Ctrl and Alt on Windows. */
export function chordsOf(after: Shortcut, press: KeyPress): Shortcut[] {
  const typed = SYMBOL.test(press.key) && press.ctrlKey === press.altKey && !press.metaKey;
  return [typed ? symbol(press.key) : undefined, shortcutOf(press)].flatMap((last) =>
    last ? { ...last, after } : [],
  );
}

/** The form that settings.json accepts, and for one key Electron's menus too. Equal shortcuts give equal text. */
export function shortcutText({ ctrl, alt, shift, meta, key, after }: Shortcut, mac: boolean): string {
  const own = [ctrl && 'Ctrl', alt && 'Alt', shift && 'Shift', meta && (mac ? 'Cmd' : 'Super'), key];
  return (after ? `${shortcutText(after, mac)} ` : '') + own.filter(Boolean).join('+');
}

export function shortcutLabel(shortcut: Shortcut, mac: boolean): string {
  if (!mac) return shortcutText(shortcut, mac);
  const { ctrl, alt, shift, meta, key, after } = shortcut;
  const own = [ctrl && '⌃', alt && '⌥', shift && '⇧', meta && '⌘', key];
  return (after ? `${shortcutLabel(after, mac)} ` : '') + own.filter(Boolean).join('');
}

/** Binding compares every pair of shortcuts, and few have the same key. */
const same = (a: Shortcut | undefined, b: Shortcut | undefined): boolean =>
  a?.key === b?.key && isEqual(a, b);

/** Whether both cannot be bound: they are the same, or one is the other's first key. */
export const clash = (a: Shortcut, b: Shortcut): boolean =>
  same(a, b) || same(a.after, b) || same(a, b.after);

/** The person's own shortcuts, from `keys.<command id>`. Null leaves a command with none. */
export type UserKeys = Partial<Record<BindableId, string | null>>;

export type Bindings = ReadonlyMap<BindableId, Shortcut>;

export function defaultShortcut(id: BindableId, mac: boolean): Shortcut | undefined {
  if (isAddedCommand(id)) return undefined;
  const command: Command = COMMANDS[id];
  const key = (mac && command.macKey) || command.key;
  // A default that names Cmd is for macOS alone.
  return key && (mac || !key.startsWith('Cmd+')) ? parseShortcut(key, mac) : undefined;
}

export function commandFor(bindings: Bindings, shortcut: Shortcut): BindableId | undefined {
  for (const [id, bound] of bindings) if (bound.key === shortcut.key && isEqual(bound, shortcut)) return id;
  return undefined;
}

/** The command whose shortcut clashes with this one. */
export function rivalOf(bindings: Bindings, shortcut: Shortcut): BindableId | undefined {
  return [...bindings].find(([, bound]) => clash(bound, shortcut))?.[0];
}

/** Each shortcut runs one command. The person's own are placed first, so they win over any default. */
export function bindingsFor({ keys }: { keys: UserKeys }, mac: boolean): Bindings {
  const bindings = new Map<BindableId, Shortcut>();
  const bind = (id: BindableId, shortcut: Shortcut | undefined): void => {
    if (shortcut && !rivalOf(bindings, shortcut)) bindings.set(id, shortcut);
  };
  for (const id of [...COMMAND_IDS, ...Object.keys(keys).filter(isAddedCommand)])
    bind(id, parseShortcut(keys[id] ?? '', mac));
  for (const id of COMMAND_IDS) if (keys[id] === undefined) bind(id, defaultShortcut(id, mac));
  return bindings;
}
