// A search's hit as one line, for the command and for an agent's tool.
import type { Hit } from '@shared/api/search';
import { printable } from '../print';
import { shortId } from './naming';

/** A command is shown to be recognised. */
const COMMAND_CHARS = 60;

/** Hits with the same heading came from one command, or one part of a pane. */
function headingOf({ block_id, title, shell_id, command, by }: Hit): string {
  const part = shell_id === null ? 'conversation' : String(shell_id) !== block_id && 'drawer';
  const cut = command && command.length > COMMAND_CHARS ? `${command.slice(0, COMMAND_CHARS)}…` : command;
  const notes = [part, cut && `$ ${cut}`, by && `by ${by}`].filter(Boolean);
  return printable([`${shortId(block_id)} ${JSON.stringify(title)}`, ...notes].join(' · ')).replaceAll(
    '\n',
    ' ',
  );
}

export function hitLines(hits: readonly Hit[], show = (hit: Hit): string => hit.text): string[] {
  return hits.flatMap((hit, index) => {
    const last = hits[index - 1];
    return [...(last && headingOf(last) === headingOf(hit) ? [] : [headingOf(hit)]), `    ${show(hit)}`];
  });
}
