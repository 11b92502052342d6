// The table in docs/limits.md. Tests take each value from it, so the page cannot differ from the product.
import { readFileSync } from 'node:fs';
import { KIB, MIB } from '@shared/limits';

const UNITS: Record<string, number> = { KiB: KIB, MiB: MIB };
const [page = ''] = readFileSync(new URL('../../docs/limits.md', import.meta.url), 'utf8').split('\n## ');

/** `past` is the last column. */
export const DOCUMENTED = [...page.matchAll(/^\| (.+?) \| ([\d,]+) ?(\w*) \| (.+) \|$/gm)].map(
  ([, name = '', digits = '', unit = '', past = '']) => ({
    name,
    value: Number(digits.replaceAll(',', '')) * (UNITS[unit] ?? 1),
    past,
  }),
);

/** Those that are neither the header nor a heading. */
export const ROW_COUNT = page.split('\n').filter((line) => /^\| [^*]/.test(line)).length - 1;
