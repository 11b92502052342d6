// How paths and long details are put to the person, whichever agent they come from.
import { isAbsolute, relative, sep } from 'node:path';
import { KIB } from '@shared/limits';

/** An approval is part of the state that every view is sent at each change. */
const DETAIL_CHARS = 64 * KIB;

/** A file outside the agent's folder keeps its whole path, so that it stands out. */
export function shortPath(path: string, cwd: string): string {
  const inside = isAbsolute(path) ? relative(cwd, path) : path;
  return inside === '' || inside.split(sep)[0] === '..' || isAbsolute(inside) ? path : inside;
}

/** An approval's detail, from those of its paragraphs that there are. */
export function detailOf(paragraphs: (string | false | undefined)[]): string | undefined {
  const detail = paragraphs.filter(Boolean).join('\n\n');
  const rest = detail.length - DETAIL_CHARS;
  if (rest <= 0) return detail || undefined;
  return `[The last ${rest} characters are not shown.]\n${detail.slice(0, DETAIL_CHARS).toWellFormed()}`;
}
