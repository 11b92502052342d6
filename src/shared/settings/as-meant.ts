// A value as people type it, such as "Dark " or "15", turned into the one value that it can mean.
import { shapeOf } from './describe';
import { DEFAULT_SETTINGS, type SettingKey } from './schema';

const YES = /^(true|yes|on|1)$/i;
const NO = /^(false|no|off|0)$/i;
/** Such as 10,000, 10.000 or 10 000. No setting has three decimals, so this is never a fraction. */
const GROUPED = /^[1-9]\d{0,2}([,.\s_'’]\d{3})+$/;
const DECIMAL = /^\+?\d+([.,]\d{1,2})?$/;

function numberIn(text: string): number | undefined {
  if (GROUPED.test(text)) return Number(text.replaceAll(/\D/g, ''));
  return DECIMAL.test(text) ? Number(text.replace(',', '.')) : undefined;
}

const lettersOf = (name: unknown): string =>
  String(name)
    .toLowerCase()
    .replaceAll(/[\s_.-]/g, '');

/** Undefined when it is not plain what was meant. The result has still to be checked. */
export function asMeant(key: SettingKey, value: unknown): unknown {
  // The default address is every interface, which is too much to read into a null.
  if (value === null && key !== 'remote.host') return DEFAULT_SETTINGS[key];
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const { type, enum: choices } = shapeOf(key);
  const typed = String(value).trim();
  // An input method for Chinese or Japanese types full-width letters and figures.
  const text = type === 'string' && !choices ? typed : typed.normalize('NFKC');
  // A blank is not taken for empty, which for some settings means the widest choice.
  if (text === '') return undefined;
  if (choices) return choices.find((choice) => lettersOf(choice) === lettersOf(text));
  if (type === 'boolean') return YES.test(text) ? true : NO.test(text) ? false : undefined;
  if (typeof value === 'number') return undefined;
  if (type === 'string') return text;
  // With a space in it, a string could be one argument or several.
  if (type === 'array') return /\s/.test(text) ? undefined : [typed];
  if (type === 'object') return undefined;
  return numberIn(key === 'font.size' ? text.replace(/\s*px$/i, '') : text);
}
