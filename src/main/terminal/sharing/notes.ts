// Tandem's remarks on a command's result. They go in `notes`, so that `output` has only what was printed.
import type { Command } from '../commands/command';
import type { Dialect } from '../hooks/inject';
import { needsSubshell } from '../hooks/sending';

export const BACKGROUND = 'A background job was running, so some of this output may be its own.';
const SUBSHELL =
  'With `set -e` or a trap on EXIT the command ran in a subshell, so its `cd` and variables did not last.';
const CHANGES_SHELL = /\b(cd|pushd|export|source)\b|(^|[\s;])\w+=/;

/** One job in bash's list: its number, its state in any language, and its command, which may have several lines. */
const LISTED_JOB =
  /^\[(\d+)\][-+ ] +\S.*? {2,}([^]*?)(?: &)?(?: {2}\(wd: .*\))?(?=\n\[\d+\][-+ ] |$(?![^]))/gm;
const FISH_JOB_END = /fish: Job \d+, '.*' has ended(?:\n|$)/g;

/** Whether any of the jobs that the shell listed was running, and not stopped or over. */
export const hadRunningJobs = ({ jobs = '' }: Command): boolean => /&( {2}\(wd: .*\))?$/m.test(jobs);

/** bash and fish announce an earlier job's end in the middle of whatever runs next. This moves that to the notes. */
export function withoutJobEnds(output: string, { jobs, text }: Command): { output: string; notes: string[] } {
  if (!jobs || /\bjobs\b/.test(text)) return { output, notes: [] };
  const announcements = [...jobs.matchAll(LISTED_JOB)].map(
    ([, number, job = '']) =>
      new RegExp(
        String.raw`\[${number}\][-+ ] +\S.*? ${RegExp.escape(job)}(?: {2}\(wd: .*\)\n\(wd now: .*\))?(?:\n|$)`,
        'g',
      ),
  );
  const notes: string[] = [];
  let rest = output;
  for (const announcement of [...announcements, FISH_JOB_END]) {
    rest = rest.replaceAll(announcement, (line) => {
      notes.push(`The shell reported on an earlier job: ${line.trim().replaceAll(/\s+/g, ' ')}`);
      return '';
    });
  }
  // The output has no final newline, which an announcement at its end would leave.
  const wasLast = notes.length > 0 && !output.endsWith('\n') && rest.endsWith('\n');
  return { output: wasLast ? rest.slice(0, -1) : rest, notes };
}

export function subshellNote(dialect: Dialect | undefined, { jobs, text }: Command): string | undefined {
  // Only a command that Tandem sent has `jobs`.
  return dialect && jobs !== undefined && needsSubshell(dialect, text) && CHANGES_SHELL.test(text)
    ? SUBSHELL
    : undefined;
}

/** For a refusal by a shell that has not reached its first prompt. */
export function startingNote(question: string | undefined): string {
  return question === undefined
    ? "The shell's start-up files are still running."
    : `The shell's start-up files are waiting for an answer: ${question}`;
}
