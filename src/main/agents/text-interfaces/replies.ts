// A text interface says that its turn has ended, but not with what words. Those are read from the CLI's own record.
import { parseJson } from '@shared/json';
import { KIB } from '@shared/limits';
import { KnownProvider } from '@shared/providers';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import type { Statuses } from '../../workspace/panes/statuses';
import { tailOf } from '../files';
import { INTEGRATIONS } from '../providers';
import { briefly } from '../transcript/last-words';
import type { TextAgents } from './text-agents';

/** A CLI writes its reply down a moment after the turn's end, and on a busy machine later than that. */
const WAITS_MS = [300, 1500, 5000];
/** A last reply is within this of the record's end. */
const TAIL_BYTES = 256 * KIB;

export function followReplies(agents: TextAgents, panes: Panes, statuses: Statuses): void {
  /** Finding a record lists all of the CLI's others, so it is done once for each conversation. */
  const records = new WeakMap<Pane, { id: string; file: string | undefined }>();

  function replyOf(pane: Pane): string | undefined {
    const provider = KnownProvider.safeParse(pane.record.provider).data;
    const id = pane.record.conversationId;
    if (!provider || !id) return undefined;
    const known = records.get(pane);
    const file = (known?.id === id ? known.file : undefined) ?? agents.recordOf(pane.id, provider, id);
    records.set(pane, { id, file });
    for (const line of file ? tailOf(file, TAIL_BYTES).split('\n').toReversed() : []) {
      const words = INTEGRATIONS[provider].textInterface.wordsIn(parseJson(line));
      if (words !== undefined) return briefly(words);
    }
    return undefined;
  }

  statuses.ended.on(({ pane, status, message }) => {
    if (status !== 'done' || message || pane.record.view !== 'term' || !pane.hasAgent) return;
    const look = ([wait, ...later]: readonly number[]): void => {
      if (wait === undefined) return;
      setTimeout(() => {
        if (!panes.isOpen(pane) || statuses.isInTurn(pane)) return;
        const words = replyOf(pane);
        if (words) statuses.noteWords(pane, words);
        else look(later);
      }, wait).unref();
    };
    look(WAITS_MS);
  });
}
