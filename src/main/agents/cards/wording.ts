// How paths, arguments and requests for permission are put to the person, whichever agent they come from.
import { isAbsolute, relative, sep } from 'node:path';
import { KIB } from '@shared/limits';
import type { Request } from '../../workspace/approvals/approvals';
import { realFolder } from '../projects';

/** A title can be a whole script, and a summary goes into notifications. The detail has all of it. */
const SUMMARY_CHARS = 200;
/** An approval is part of the state that every view is sent. */
const DETAIL_CHARS = 64 * KIB;

/** A file outside the agent's folder keeps its whole path, so that it stands out. */
export function shortPath(path: string, cwd: string): string {
  const short = pathFrom(cwd, path);
  // The CLIs name files by their real paths, which on macOS put /private before /tmp.
  return short === path && isAbsolute(path) ? pathFrom(realFolder(cwd), path) : short;
}

function pathFrom(cwd: string, path: string): string {
  const inside = isAbsolute(path) ? relative(cwd, path) : path;
  return inside === '' || inside.split(sep)[0] === '..' || isAbsolute(inside) ? path : inside;
}

/** Nothing for a call with no arguments. */
export function asJson(input: unknown): string | undefined {
  return Object.keys(input ?? {}).length > 0 ? JSON.stringify(input, null, 2) : undefined;
}

type Paragraphs = (string | false | undefined)[];

export function toolApproval(summary: string, paragraphs: Paragraphs): Request {
  const line = summary.replaceAll(/\s+/g, ' ');
  const short = line.length > SUMMARY_CHARS ? `${line.slice(0, SUMMARY_CHARS).toWellFormed()}…` : line;
  return { kind: 'tool', summary: short, detail: detailOf([short !== summary && summary, ...paragraphs]) };
}

function detailOf(paragraphs: Paragraphs): string | undefined {
  const detail = paragraphs.filter(Boolean).join('\n\n');
  const rest = detail.length - DETAIL_CHARS;
  if (rest <= 0) return detail || undefined;
  return `[The last ${rest} characters are not shown.]\n${detail.slice(0, DETAIL_CHARS).toWellFormed()}`;
}
