// Says what is wrong with one key and its value. The file, the API and the page all ask here.
import { type BindableId, COMMAND_IDS, isAddedCommand } from '../commands';
import { clash, parseShortcut, type Shortcut, shortcutText, swallowsTyping } from '../shortcuts';
import { quote, QUOTED_CHARS } from '../wording';
import { bindingKey, expectationOf } from './describe';
import { SETTING_KEYS, type SettingKey, Settings } from './schema';

const ALL_KEYS = [...SETTING_KEYS, ...COMMAND_IDS.map(bindingKey)];
/** More slips than this, and a suggestion is more likely wrong than right. */
const NEAR_EDITS = 3;

export function isSettingKey(key: string): key is SettingKey {
  return Object.hasOwn(Settings.shape, key);
}

export function isKnownKey(key: string): boolean {
  return isSettingKey(key) || commandOfKey(key) !== undefined;
}

export function commandOfKey(key: string): BindableId | undefined {
  const [, named = ''] = /^keys\.(.+)$/.exec(key) ?? [];
  return isAddedCommand(named) ? named : COMMAND_IDS.find((id) => id === named);
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++) {
      const replaced = (row[j] ?? 0) + (from[i] === to[j] ? 0 : 1);
      next.push(Math.min(replaced, (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row[to.length] ?? 0;
}

/** A key that is spelled nearly the same, or failing that the only one that ends the same. */
function nearestKey(key: string): string | undefined {
  const typed = key.slice(0, QUOTED_CHARS).toLowerCase();
  const [best] = ALL_KEYS.map((known) => ({
    known,
    edits: editDistance(typed, known.toLowerCase()),
  })).toSorted((a, b) => a.edits - b.edits);
  if (best && best.edits <= NEAR_EDITS) return best.known;
  const endings = ALL_KEYS.filter((known) => known.toLowerCase().endsWith(`.${typed}`));
  return endings.length === 1 ? endings[0] : undefined;
}

/** The key of which an object under `key` has the rest, as `"remote": {"host": …}` has of `remote.host`. */
function nestedKey(key: string, value: unknown): string | undefined {
  const inner = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  return ALL_KEYS.find((known) => inner.some((part) => `${known}.`.startsWith(`${key}.${part}.`)));
}

/** The key itself if it is known, or else the one that the person most likely meant. */
export function meantKey(key: string, value: unknown): string | undefined {
  return isKnownKey(key) ? key : (nestedKey(key, value) ?? nearestKey(key));
}

export function unknownKeyFault(key: string, value?: unknown): string {
  const meant = nestedKey(key, value);
  if (meant) return `${quote(key)} cannot hold other settings. Write each key in full, as in "${meant}".`;
  const near = nearestKey(key);
  const what = key.startsWith('keys.') ? 'names no command' : 'is not a setting';
  return `${quote(key)} ${what}.${near ? ` Did you mean "${near}"?` : ''}`;
}

function shortcutFault(key: string, value: unknown, mac: boolean): string | undefined {
  if (value === null) return undefined;
  const shortcut = typeof value === 'string' ? parseShortcut(value, mac) : undefined;
  if (!shortcut) return `"${key}" must be a shortcut such as "Mod+K", or null for none, not ${quote(value)}.`;
  if (!swallowsTyping(shortcut, mac)) return undefined;
  return `"${key}" cannot be ${quote(value)}, which is needed for typing. Add ${mac ? 'Cmd or Ctrl' : 'Ctrl or Alt'}.`;
}

/** A sentence or two that name the key, or undefined when the value is good. */
export function faultOf(key: string, value: unknown, mac: boolean): string | undefined {
  if (commandOfKey(key)) return shortcutFault(key, value, mac);
  if (!isSettingKey(key)) return unknownKeyFault(key, value);
  const [issue] = Settings.shape[key].safeParse(value).error?.issues ?? [];
  if (!issue) return undefined;
  if (issue.code === 'custom') return `"${key}" ${issue.message}.`;
  return `"${key}" must be ${expectationOf(key)}, not ${quote(value)}.`;
}

/** Whether one of `others` already binds the shortcut that `key` asks for. */
export function conflictOf(
  key: string,
  value: unknown,
  others: Iterable<[string, unknown]>,
  mac: boolean,
): string | undefined {
  const keysOf = (name: string, text: unknown): Shortcut | undefined =>
    commandOfKey(name) && typeof text === 'string' ? parseShortcut(text, mac) : undefined;
  const wanted = keysOf(key, value);
  for (const [name, text] of wanted ? others : []) {
    const other = name === key ? undefined : keysOf(name, text);
    if (!wanted || !other || !clash(wanted, other)) continue;
    const [its, theirs] = [shortcutText(wanted, mac), shortcutText(other, mac)];
    return `"${key}" cannot be ${its}, ${its === theirs ? `which "${name}" already is` : `since "${name}" is ${theirs}`}.`;
  }
  return undefined;
}
