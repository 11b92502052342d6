// A folder's past conversations: those in the providers' own records, and those whose transcripts Tandem has kept.
import { randomUUID } from 'node:crypto';
import type { PastConversation } from '@shared/api/agents';
import { RequestError } from '@shared/errors';
import { PaneId } from '@shared/ids';
import type { LaunchOptions } from '@shared/launch';
import { MIB } from '@shared/limits';
import { KnownProvider, providerName } from '@shared/providers';
import { quote } from '@shared/wording';
import { Pacer } from '@system/pacer';
import type { Common } from '../../storage/common';
import type { KeptTranscript } from '../../storage/database/kept-store';
import type { ShellSetup } from '../../terminal/setup/shell-setup';
import type { PaneRequest } from '../../workspace/panes/lifecycle';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import { realFolder } from '../projects';
import { INTEGRATIONS } from '../providers';
import { type Found, type Keeper, type Listed, SAFE_ID } from '../providers/records';
import { Replay } from '../providers/replay';
import { Transcript } from '../transcript/transcript';
import type { KeptTranscripts } from './kept';

/** How much of a record's end is shown. The agent has all of it. */
export const SHOWN_BYTES = 16 * MIB;
export const SHOWN_ENTRIES = 2000;
const TITLE_CHARS = 120;
/** A provider writes to its record as it exits, which is up to this long after its pane has closed. */
const EXIT_MS = 5000;
const EARLIER = 'The conversation began before this. The agent still has the earlier part.';

export interface PastOptions extends Common<'system' | 'dataFolder' | 'store'> {
  shellSetup: ShellSetup;
  panes: Panes;
  kept: KeptTranscripts;
}

/** A conversation that is about to be resumed. */
export interface Past {
  provider: string;
  cwd: string;
  title: string;
  /** Null if the provider has kept nothing, so that only Tandem's transcript is left. */
  conversationId: string | null;
  /** The options of the pane that had it. */
  launch: LaunchOptions | undefined;
  private: boolean;
  /** Tandem's transcript, unless the conversation has gone on elsewhere since. */
  kept: KeptTranscript | undefined;
  found: Found | undefined;
}

const oneLine = (text: string): string =>
  text
    .replaceAll(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim()
    .slice(0, TITLE_CHARS)
    .toWellFormed();
const idOf = ({ id, conversationId }: KeptTranscript): string => conversationId ?? id;

/** A text interface may tell only the start of an id, and so its pane may have no more. */
function holds({ record }: Pane, id: string): boolean {
  const ids = [record.conversationId, record.offer === null && record.typedAgent?.conversationId];
  return (
    record.id === id || ids.some((its) => its && id.startsWith(its) && (its === id || record.view === 'term'))
  );
}

export class PastConversations {
  constructor(private readonly options: PastOptions) {}

  /** Newest first. A project's main checkout also has the kept transcripts of its worktrees. */
  async list(folder: string, query: string): Promise<PastConversation[]> {
    const keeper = await this.#keeper();
    const all = new Map<string, Listed & Pick<PastConversation, 'provider' | 'cwd' | 'kept'>>();
    for (const provider of KnownProvider.options) {
      for (const listed of await INTEGRATIONS[provider].records.list(keeper, folder, 0))
        if (SAFE_ID.test(listed.id) && listed.updatedMs > (all.get(listed.id)?.updatedMs ?? -1))
          all.set(listed.id, { ...listed, provider, cwd: folder, kept: false });
    }
    for (const kept of this.options.kept.all.toSorted((a, b) => a.closedMs - b.closedMs)) {
      if (kept.cwd !== folder && kept.project !== folder) continue;
      const [id, { provider, firstMessage }] = [idOf(kept), kept];
      const { name, updatedMs = kept.updatedMs } = all.get(id) ?? {};
      all.set(id, {
        id,
        provider,
        cwd: kept.cwd,
        kept: true,
        name: kept.title || name,
        firstMessage,
        updatedMs,
      });
    }
    const words = query.toUpperCase().split(/\s+/);
    const panes = this.options.panes.all.filter(({ agent }) => agent !== null);
    const found: PastConversation[] = [];
    const pacer = new Pacer();
    for (const { name = '', firstMessage, updatedMs, ...past } of all.values()) {
      const text = [name, firstMessage, providerName(past.provider)].join('\n').toUpperCase();
      if (!words.every((word) => text.includes(word))) continue;
      const block_id = panes.find((pane) => holds(pane, past.id))?.id ?? null;
      found.push({
        ...past,
        title: oneLine(name) || oneLine(firstMessage) || 'Untitled',
        updated_ms: updatedMs,
        block_id,
      });
      if (pacer.due) await pacer.giveWay();
    }
    return found.toSorted((a, b) => b.updated_ms - a.updated_ms);
  }

  /** `cwd` is where it is looked for if its record does not say where it was held. */
  async find(id: string, named: string | undefined, cwd: string): Promise<Past> {
    this.requireFree(id);
    const keeper = await this.#keeper();
    const kept = this.#keptAs(id).at(-1);
    const provider = kept?.provider ?? named;
    const providers = KnownProvider.options.filter((each) => each === (provider ?? each));
    const [record] = (SAFE_ID.test(id) ? providers : []).flatMap((each) => {
      const found = INTEGRATIONS[each].records.find(keeper, id);
      return found?.id === id ? { provider: each, found } : [];
    });
    const owner = kept?.provider ?? record?.provider;
    if (owner === undefined || owner !== (named ?? owner))
      throw new RequestError(
        404,
        `resume: ${named ? providerName(named) : 'Tandem'} has no past conversation ${quote(id)}.`,
      );
    if (record) record.found.cwd ??= await INTEGRATIONS[record.provider].records.folderOf?.(record.found);
    const folder = kept?.cwd ?? record?.found.cwd ?? realFolder(cwd);
    const listed =
      record &&
      (await INTEGRATIONS[record.provider].records.list(keeper, folder, 0)).find((each) => each.id === id);
    const wentOn = kept && listed && listed.updatedMs > kept.closedMs + EXIT_MS;
    return {
      provider: owner,
      cwd: folder,
      title: oneLine(kept?.title || listed?.name || listed?.firstMessage || kept?.firstMessage || ''),
      conversationId: kept ? kept.conversationId : id,
      launch: kept?.launch,
      private: kept?.private ?? false,
      kept: wentOn ? undefined : kept,
      found: record?.found,
    };
  }

  /** Two agents in one conversation would each write over the other's record. */
  requireFree(id: string): void {
    const pane = this.options.panes.all.find((each) => holds(each, id));
    if (pane) throw new RequestError(409, `resume: that conversation is open in the pane ${pane.id}.`);
  }

  /** Has `open` open a pane for the conversation, once the store has the transcript that the pane will show. */
  async showing(past: Past, open: (fields: PaneRequest['past']) => Pane): Promise<Pane> {
    const { store, kept: keeping } = this.options;
    const { conversationId, kept, found } = past;
    const fields = { conversationId, private: past.private };
    if (kept) {
      if (!keeping.all.includes(kept))
        throw new RequestError(409, 'resume: that conversation has just been resumed or deleted.');
      return open({
        ...fields,
        id: kept.id,
        reopenings: kept.reopenings + 1,
        toldTo: store.history.lastId(),
      });
    }
    const id = PaneId.parse(randomUUID());
    return keeping.sparing(id, async () => {
      // Its row comes first, since that is how the next start finds the entries that a crash left.
      store.conversations.save(id, store.conversations.record(id));
      if (found)
        await this.#copy(KnownProvider.parse(past.provider), found, new Transcript(id, store.conversations));
      return open({ ...fields, id });
    });
  }

  /** Resolves once no file of Tandem's holds the transcript. */
  async delete(id: string): Promise<void> {
    const kept = this.#keptAs(id);
    if (kept.length === 0)
      throw new RequestError(404, `Tandem keeps no transcript of a closed pane for ${quote(id)}.`);
    this.options.kept.delete(kept.map((each) => each.id));
    await this.options.store.database.purge();
  }

  /** Oldest first. */
  #keptAs(id: string): KeptTranscript[] {
    return this.options.kept.all
      .filter((kept) => idOf(kept) === id)
      .toSorted((a, b) => a.closedMs - b.closedMs);
  }

  async #keeper(): Promise<Keeper> {
    const { system, dataFolder, shellSetup } = this.options;
    return { system, dataFolder, env: await shellSetup.commandEnvironment() };
  }

  async #copy(provider: KnownProvider, found: Found, transcript: Transcript): Promise<void> {
    const replay = new Replay();
    await INTEGRATIONS[provider].records.replay(found, SHOWN_BYTES, replay);
    const entries = replay.entries.slice(-SHOWN_ENTRIES);
    if (replay.cut || entries.length < replay.entries.length)
      transcript.add({ kind: 'notice', text: EARLIER, ms: entries[0]?.ms });
    const pacer = new Pacer();
    for (const { tool, ...entry } of entries) {
      const ended = tool && {
        tool: tool.status === 'running' ? { ...tool, status: 'interrupted' as const } : tool,
      };
      transcript.add({ ...entry, ...ended, ...(entry.kind === 'user' && { delivery: { taken: true } }) });
      transcript.flush();
      if (pacer.due) await pacer.giveWay();
    }
    transcript.close();
  }
}
