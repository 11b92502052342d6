// What a text interface does not say of its turns is read from the CLI's own records: which conversation it is in, and
// the words with which a turn ended.
import { realpath } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { uniq } from 'es-toolkit';
import { LOCAL } from '@shared/connection';
import { KIB } from '@shared/limits';
import { KnownProvider } from '@shared/providers';
import { DEFAULT_SETTINGS } from '@shared/settings/schema';
import { agentIn } from '../../workspace/panes/agent-rules';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import type { Statuses } from '../../workspace/panes/statuses';
import type { Tracker } from '../../workspace/panes/tracker';
import { INTEGRATIONS } from '../providers';
import { type Found, SAFE_ID } from '../providers/records';
import { Replay } from '../providers/replay';
import type { TextInterface } from '../providers/text-interface';
import { briefly } from '../transcript/last-words';
import type { TextAgents } from './text-agents';
import { resumeLine } from './typed-resume';

/** A CLI writes a message down a moment after it is sent or ended, and on a busy machine later than that. */
const WAITS_MS = [300, 1500, 5000];
/** A turn is seen to begin up to this long after its message was written down. */
const SEEN_LATE_MS = 1000;
/** A last reply is within this of the record's end. */
const TAIL_BYTES = 256 * KIB;

const MESSAGES_KEPT = 20;

const conversationOf = ({ record }: Pane): string | null | undefined =>
  record.typedAgent ? record.typedAgent.conversationId : record.conversationId;

/** The conversation that a command line asks the CLI to resume. */
const resumedBy = (command: string, cli: TextInterface): string | undefined =>
  command
    .split(/[\s=]+/)
    .find(
      (word) =>
        SAFE_ID.test(word) &&
        command.replace('=', ' ').includes(cli.resume(word).join(' ').replace('=', ' ')),
    );

export class TextTurns {
  /** Finding a record lists all of the CLI's others, so it is done once for each conversation. */
  readonly #found = new WeakMap<Pane, { id: string; found: Found }>();
  /** The first messages of each typed agent, one of which may be on its command line. */
  readonly #said = new WeakMap<Pane, string[]>();
  readonly #began = new WeakMap<Pane, number>();

  constructor(
    private readonly agents: TextAgents,
    private readonly panes: Panes,
    private readonly statuses: Statuses,
    private readonly tracker: Tracker,
  ) {}

  follow(): void {
    this.statuses.moved.on(({ pane, status }) => {
      if (status !== 'working' || pane.record.view !== 'term' || this.#began.has(pane)) return;
      this.#began.set(pane, Date.now() - SEEN_LATE_MS);
      void this.#retry(pane, () => this.#identify(pane));
    });
    this.statuses.ended.on(({ pane, status, message }) => {
      if (pane.record.view !== 'term') return;
      const sinceMs = this.#began.get(pane);
      this.#began.delete(pane);
      void this.#retry(pane, async () => {
        if (!(await this.#identify(pane, sinceMs))) return false;
        const words = status === 'done' && !message ? await this.#lastWords(pane) : null;
        if (words && !this.statuses.isInTurn(pane)) this.statuses.noteWords(pane, words);
        return words !== undefined;
      });
    });
    // A turn that was interrupted has no result.
    this.statuses.moved.on(({ pane, status }) => status === 'idle' && this.#began.delete(pane));
    this.tracker.recognised.on((pane) => {
      this.#said.delete(pane);
      void this.#retry(pane, () => this.#identify(pane));
    });
  }

  #providerOf({ agent, record }: Pane): KnownProvider | undefined {
    return record.connection === LOCAL ? KnownProvider.safeParse(agent).data : undefined;
  }

  async #retry(pane: Pane, work: () => Promise<boolean>): Promise<void> {
    for (const wait of WAITS_MS) {
      await sleep(wait, undefined, { ref: false });
      if (!this.panes.isOpen(pane) || !this.#providerOf(pane) || (await work())) return;
    }
  }

  /** Whether the pane's conversation is known now. */
  async #identify(pane: Pane, sinceMs = this.#began.get(pane)): Promise<boolean> {
    const [provider, typed] = [this.#providerOf(pane), pane.record.typedAgent];
    if (!provider || !pane.shell || (!typed && !this.agents.unfollowed.has(pane.shell))) return true;
    const { textInterface: cli, records } = INTEGRATIONS[provider];
    const context = this.agents.contextOf(pane.id);
    const told = cli.conversationOf?.(context, this.tracker.foregroundOf(pane)?.pid ?? 0);
    const changed = told ?? (sinceMs && (await this.#changedSince(pane, provider, sinceMs)));
    const id = changed || (!conversationOf(pane) && resumedBy(pane.record.running ?? '', cli));
    if (!id || !SAFE_ID.test(id) || this.#providerOf(pane) !== provider) return false;
    if (!typed && id !== conversationOf(pane)) this.panes.update(pane, { conversationId: id });
    // Again at each turn, since the record may not have had the first message yet.
    const found = typed && records.find(context, id);
    if (found) await this.#noteResume(pane, provider, id, found);
    return id === conversationOf(pane);
  }

  async #noteResume(pane: Pane, provider: KnownProvider, id: string, found: Found): Promise<void> {
    const { textInterface: cli, records } = INTEGRATIONS[provider];
    const [replay, { running }] = [new Replay(), pane.record];
    await records.replay(found, TAIL_BYTES, replay);
    const heard = replay.entries.flatMap(({ kind, text }) => (kind === 'user' ? text.trim() : []));
    const said = [...(this.#said.get(pane) ?? []), ...heard];
    const typed = running ?? this.agents.lineOf(pane.record.command ?? []);
    this.#said.set(pane, uniq(said).slice(0, MESSAGES_KEPT));
    const isProgram = (word: string): boolean =>
      agentIn([word.replaceAll(/['"]/g, '')], DEFAULT_SETTINGS) === provider;
    // Where an alias or a script has started it, nothing is known of its options.
    const resume = resumeLine(typed, isProgram, cli, id, said) ?? [provider, ...cli.resume(id)].join(' ');
    const { typedAgent } = pane.record;
    if (typedAgent?.id === provider && typedAgent.resume !== resume)
      this.panes.update(pane, { typedAgent: { id: provider, conversationId: id, resume } });
  }

  /** Nothing if several have changed, as when another agent works in the same folder: a guess could resume the wrong one. */
  async #changedSince(pane: Pane, provider: KnownProvider, sinceMs: number): Promise<string | undefined> {
    const folder = await realpath(pane.record.cwd).catch(() => pane.record.cwd);
    const listed = await INTEGRATIONS[provider].records.list(this.agents.contextOf(pane.id), folder, sinceMs);
    const taken = this.panes.all.filter((other) => other !== pane).map(conversationOf);
    const ids = [...new Set(listed.map(({ id }) => id))].filter((id) => !taken.includes(id));
    return ids.find((id) => id === conversationOf(pane)) ?? (ids.length === 1 ? ids[0] : undefined);
  }

  async #lastWords(pane: Pane): Promise<string | undefined> {
    const [provider, id] = [this.#providerOf(pane), conversationOf(pane)];
    if (!provider || !id) return undefined;
    const { records } = INTEGRATIONS[provider];
    const known = this.#found.get(pane);
    const found = known?.id === id ? known.found : records.find(this.agents.contextOf(pane.id), id);
    if (!found) return undefined;
    this.#found.set(pane, { id, found });
    const replay = new Replay();
    await records.replay(found, TAIL_BYTES, replay);
    const last = replay.entries.findLast(({ kind }) => kind !== 'notice');
    if (last?.kind === 'assistant') return briefly(last.text);
    // The conversation may have gone on in another file.
    this.#found.delete(pane);
    return undefined;
  }
}
