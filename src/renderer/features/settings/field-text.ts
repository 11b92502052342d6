// A setting's value as the text of a field, and back.
import type { Shape } from '@shared/settings/describe';
import type { SettingKey, Settings } from '@shared/settings/schema';

/** A whole JSON string. It is how a list shows an item that a bare line could not hold. */
const QUOTED = /^"(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"$/;

function lineOf(item: string): string {
  return /^$|^\s|\s$|[\r\n]/.test(item) || QUOTED.test(item) ? JSON.stringify(item) : item;
}

export function textOf(value: Settings[SettingKey]): string {
  if (typeof value !== 'object') return String(value);
  return Array.isArray(value) ? value.map(lineOf).join('\n') : JSON.stringify(value);
}

/** Text that is not of the setting's type stays text, so that the refusal can quote it. */
export function valueOf(text: string, type: Shape['type']): unknown {
  const trimmed = text.trim();
  if (type === 'string') return trimmed;
  if (type !== 'array') return /^-?\d+(\.\d+)?$/.test(trimmed) ? Number(trimmed) : trimmed;
  const lines = trimmed.split('\n').map((line) => line.trim());
  return lines.filter(Boolean).map((line): unknown => (QUOTED.test(line) ? JSON.parse(line) : line));
}
