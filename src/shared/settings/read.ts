// From the text of settings.json to values and problems. Each key stands or falls alone.
import { getNodeValue } from 'jsonc-parser';
import { lineAt, parseJsonc } from '../jsonc/syntax';
import type { UserKeys } from '../shortcuts';
import { quote } from '../wording';
import { asMeant } from './as-meant';
import { commandOfKey, conflictOf, faultOf, isSettingKey, meantKey } from './check';
import { type SettingProblem, Settings, type SettingsState } from './schema';

export interface Reading extends Omit<SettingsState, 'path'> {
  /** The file as a whole cannot be trusted, and the values are only what could be made out. */
  broken: boolean;
}

/** More than anyone reads. A file with more is some other file. */
const MAX_PROBLEMS = 50;
/** The default is every interface, which a slip in the file must not open. */
const CLOSED_HOST = { 'remote.host': '127.0.0.1' };

export function unreadable(message: string): Reading {
  return {
    values: Settings.parse(CLOSED_HOST),
    keys: {},
    written: [],
    problems: [{ message }],
    broken: true,
  };
}

/** A value that is wrong even as it was meant stays as it was typed, so that the complaint quotes the file. */
function valueOf(key: string, typed: unknown, mac: boolean): unknown {
  const meant = isSettingKey(key) ? asMeant(key, typed) : undefined;
  return meant === undefined || faultOf(key, meant, mac) ? typed : meant;
}

export function readSettings(text: string, mac: boolean): Reading {
  const { root, fault } = parseJsonc(text);
  const offsets = new Map<string, number>();
  const good = new Map<string, unknown>();
  const problems: SettingProblem[] = [];
  let hostInDoubt = fault !== undefined;

  for (const { offset, children: [name, node] = [] } of root?.type === 'object'
    ? (root.children ?? [])
    : []) {
    const key = String(name?.value);
    if (!node || key === '$schema' || problems.length === MAX_PROBLEMS) continue;
    const value = valueOf(key, getNodeValue(node), mac);
    // Written twice alike, a key still has one meaning.
    if (good.has(key) && JSON.stringify(good.get(key)) === JSON.stringify(value)) continue;
    const earlier = offsets.get(key);
    offsets.set(key, offset);
    const message =
      earlier === undefined
        ? (faultOf(key, value, mac) ?? conflictOf(key, value, good, mac))
        : `${quote(key)} is also set on line ${lineAt(text, earlier)}. Remove one of them.`;
    if (message === undefined) {
      good.set(key, value);
      continue;
    }
    good.delete(key);
    const aboutHost = key === 'remote' || meantKey(key, value) === 'remote.host';
    const outcome = aboutHost ? ' Phones may not connect until this is fixed.' : '';
    problems.push({ key, line: lineAt(text, offset), message: message + outcome });
    hostInDoubt ||= aboutHost || problems.length === MAX_PROBLEMS;
  }

  const keys: UserKeys = {};
  for (const [key, value] of good) {
    const id = commandOfKey(key);
    if (id) keys[id] = typeof value === 'string' ? value : null;
  }
  return {
    values: Settings.parse({ ...(hostInDoubt && CLOSED_HOST), ...Object.fromEntries(good) }),
    keys,
    written: [...offsets.keys()],
    // After a syntax error, the other complaints are mostly its echoes.
    problems: fault ? [fault] : problems,
    broken: fault !== undefined,
  };
}
