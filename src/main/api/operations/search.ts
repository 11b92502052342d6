import { type Hit, HITS_IN_ALL, type searchOperations } from '@shared/api/search';
import { needsConsent } from '@shared/connection';
import type { Caller } from '../../access/credentials';
import type { Shell } from '../../terminal/shells/shell';
import type { Pane } from '../../workspace/panes/pane';
import { finderFor } from '../../workspace/search/finder';
import { linesAround } from '../../workspace/search/lines';
import type { Query } from '../../workspace/search/search';
import type { Uses } from '../services';
import type { Handlers } from './handler';

/** A card has up to 192 KiB of text, and a page is read in one step. */
const PAGE_ENTRIES = 40;

export function searchHandlers({
  access,
  consent,
  conversations,
  panes,
  search,
}: Uses<'access' | 'consent' | 'conversations' | 'panes' | 'search'>): Handlers<
  keyof typeof searchOperations
> {
  /** A search asks about no host: it leaves out those that the person has not let this agent use. */
  const reaches = (caller: Caller, { id, remote }: Pick<Shell, 'id' | 'remote'>): boolean =>
    caller.kind !== 'agent' ||
    !needsConsent(remote) ||
    consent.allows({ pane: caller.pane, remote, subject: id });

  function entriesOf(pane: Pane): Query['entriesBefore'] {
    if (pane.record.view !== 'agent' || pane.record.provider === null) return undefined;
    return (before) =>
      panes.isOpen(pane)
        ? conversations.of(pane).transcript.page({ before, limit: PAGE_ENTRIES }).entries
        : [];
  }

  return {
    'search.around': ({ id, offset }, { caller }) =>
      linesAround(access.shell(caller, id).shell.output.log, offset),

    async 'search.run'({ query, regex, block_id }, { caller, signal }) {
      const finder = finderFor(query, regex);
      const hits: Hit[] = [];
      let more = false;
      for (const pane of block_id ? [access.pane(caller, block_id, 'teammate')] : access.panes(caller)) {
        if (hits.length > HITS_IN_ALL || signal.aborted) break;
        const own: Query = {
          finder,
          signal,
          reaches: (shell) => reaches(caller, shell),
          entriesBefore: entriesOf(pane),
        };
        const found = await search.of(pane, own);
        // A pane shows that it was read only if something of it is given out.
        if (found.hits.length > 0) await access.reading(caller, pane, () => hits.push(...found.hits));
        more ||= found.more;
      }
      // A pane may have been made private, or moved away, meanwhile.
      const reached = new Set(access.panes(caller).map(({ id }) => id));
      return {
        hits: hits.filter((hit) => reached.has(hit.block_id)).slice(0, HITS_IN_ALL),
        more: more || hits.length > HITS_IN_ALL,
      };
    },
  };
}
