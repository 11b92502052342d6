// A cell in Excel holds a bare number. Only its style says that it is a date, a time or a percentage.
import { getFormatFromId, getFormatInfo, isValidFormat, tokenize } from 'numfmt';
import { plainNumber } from './grid.ts';

type Meaning = 'number' | 'percent' | 'date' | 'time' | 'duration';

export interface NumberFormat {
  meaning: Meaning;
  /** A currency, or a word such as "kg". */
  unit?: string;
  /** Zeros in front make it this long, as for a postal code. */
  digits?: number;
}

const DAY_SECONDS = 86_400;
/** The day after 31 December 9999, where Excel's dates end. */
const LAST_DAY = 2_958_466;
/** The longest format that Excel takes. */
const CODE_CHARACTERS = 255;

function meaningOf(code: string): Meaning {
  const { type } = getFormatInfo(code);
  if (tokenize(code).some((token) => token.type === 'DURATION')) return 'duration';
  if (type === 'datetime') return 'date';
  return type === 'date' || type === 'time' || type === 'percent' ? type : 'number';
}

/** `code` is the format that the workbook spells out for this id, if it does. */
export function numberFormat(id: number, code: string | undefined): NumberFormat {
  // A built-in format's currency depends on the reader's locale, so it names no unit.
  if (code === undefined) return { meaning: meaningOf(getFormatFromId(id)) };
  if (code.length > CODE_CHARACTERS || !isValidFormat(code)) return { meaning: 'number' };
  const [positive = ''] = code.split(';');
  const tokens = tokenize(positive);
  const words = tokens
    .filter(({ type, value }) => type === 'STRING' || type === 'LOCALE' || /^\p{Sc}$/u.test(String(value)))
    .map(({ type, value }) => (type === 'LOCALE' ? String(value).split('-')[0] : String(value)))
    .join('')
    .trim();
  // After a comma that scales the number, its unit is that of thousands or millions, and not the value's.
  const scaled = tokens.some(({ type }) => type === 'SCALE');
  return {
    meaning: meaningOf(code),
    unit: !scaled && /[\p{L}\p{Sc}°%]/u.test(words) ? words : undefined,
    digits: /^0+$/.test(positive) ? positive.length : undefined,
  };
}

export function showNumber(
  raw: string,
  { meaning, unit, digits = 0 }: NumberFormat,
  from1904: boolean,
): string {
  const value = Number(raw);
  if (!raw.trim() || !Number.isFinite(value)) return raw;
  if (meaning === 'percent') return `${plainNumber(value * 100)}%`;
  if (meaning === 'number' || value < 0 || value >= LAST_DAY) {
    // A long whole number may be an id, with more digits than a float keeps.
    const figures = /^-?\d+$/.test(raw) ? raw.padStart(value < 0 ? 0 : digits, '0') : plainNumber(value);
    return unit && meaning === 'number' ? `${figures} ${unit}` : figures;
  }

  const seconds = Math.round(value * DAY_SECONDS);
  // Excel counts a 29 February 1900, which never was.
  const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, value < 60 ? 31 : 30);
  const stamp = new Date(epoch + seconds * 1000).toISOString();
  const [day, time] = [stamp.slice(0, 10), stamp.slice(11, 19)];
  if (meaning === 'duration') return `${Math.floor(seconds / 3600)}${time.slice(2)}`;
  if (meaning === 'time' && value < 1) return time;
  return time === '00:00:00' ? day : `${day} ${time}`;
}
