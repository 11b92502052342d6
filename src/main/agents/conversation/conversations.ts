// Gives each agent pane its conversation, and each conversation what it needs of the rest of Tandem.
import { pick } from 'es-toolkit';
import type { RunningProcess } from '@shared/api/lifecycle';
import { RequestError } from '@shared/errors';
import { DEFAULT_PROVIDER } from '@shared/providers';
import { Signal } from '@shared/signal';
import type { Store } from '../../storage/database/store';
import type { PersonsCommands } from '../../workspace/history/persons-commands';
import type { Jobs } from '../../workspace/jobs/jobs';
import type { Pane } from '../../workspace/panes/pane';
import type { Ports } from '../../workspace/panes/ports';
import type { Statuses } from '../../workspace/panes/statuses';
import { compose } from '../attachments/compose';
import { INLINE_PDF_PAGES } from '../attachments/prompt';
import type { Failure } from '../providers/adapter';
import { catalog, type Listing } from '../providers/catalog';
import type { Choices } from '../runs/attempt';
import { attachmentsOf, type RunOptions, prepareRun } from '../runs/prepare';
import { Run, type RunEvents, type RunRequest } from '../runs/run';
import { lastWords } from '../transcript/last-words';
import { followLeftRunning } from '../transcript/left-running';
import { Transcript } from '../transcript/transcript';
import { Conversation } from './conversation';
import type { ConversationPane } from './conversation-pane';
import { watchJobs } from './watch-jobs';

export interface ConversationsOptions extends RunOptions {
  store: Store;
  personsCommands: PersonsCommands;
  statuses: Statuses;
  jobs: Jobs;
  ports: Ports;
}

export class Conversations {
  /** An agent is about to be given a message, which waits for any work that a listener adds. */
  readonly sending = new Signal<{ pane: Pane; work: Promise<unknown>[] }>();
  /** A conversation is loaded when it is first needed, so that many panes do not slow the start. */
  readonly #loaded = new Map<Pane, Conversation>();
  readonly #models = new Map<string, string[]>();

  constructor(private readonly options: ConversationsOptions) {
    options.panes.closed.on((pane) => {
      this.#loaded.get(pane)?.close();
      this.#loaded.delete(pane);
    });
    options.personsCommands.changed.on((pane) => this.#loaded.get(pane)?.changed.emit());
  }

  /** Those that the provider last listed, in any pane. */
  modelsOf(provider: string): readonly string[] {
    return this.#models.get(provider) ?? [];
  }

  of(pane: Pane): Conversation {
    if (pane.record.view !== 'agent')
      throw new RequestError(409, 'That is a terminal pane, which holds no conversation.');
    const known = this.#loaded.get(pane);
    if (known) return known;
    const { conversations } = this.options.store;
    const transcript = new Transcript(pane.id, conversations);
    followLeftRunning(transcript, pane, this.options.panes);
    const conversation = new Conversation(transcript, conversations.record(pane.id), this.#paneFor(pane));
    this.#loaded.set(pane, conversation);
    return conversation;
  }

  /** Blanks what the pane's agent and subagents ran in the shared shell. See `Transcript.eraseCards` for `refused`. */
  async eraseCards(pane: Pane, refused: () => Promise<void>): Promise<void> {
    const { subagents } = this.options;
    const transcripts = subagents.summaries(pane).map(({ id }) => subagents.find(pane, id).steps);
    if (pane.record.view === 'agent') transcripts.unshift(this.of(pane).transcript);
    await Promise.all(transcripts.map((transcript) => transcript.eraseCards(refused)));
  }

  /** The providers whose work closing these panes would cut short. */
  workingIn(panes: readonly Pane[]): RunningProcess[] {
    return panes.flatMap((pane) => {
      const { busy, pid } = this.#loaded.get(pane) ?? {};
      const name = this.#nameOf(pane);
      return busy && pid ? [{ block_id: pane.id, pid, name, command: name, detached: false }] : [];
    });
  }

  #listingOf({ record }: Pane): Listing | undefined {
    return catalog(this.options.settings()).find(({ id }) => id === (record.provider ?? DEFAULT_PROVIDER));
  }

  #nameOf(pane: Pane): string {
    return this.#listingOf(pane)?.name ?? pane.record.provider ?? '';
  }

  #paneFor(pane: Pane): ConversationPane {
    const { approvals, attachments, panes, personsCommands, store } = this.options;
    return {
      providerName: () => this.#nameOf(pane),
      modes: () => this.#listingOf(pane)?.adapter.modes ?? [],
      chosenModel: () => pane.record.launch.model ?? null,
      chooseModel: (model) => panes.update(pane, { launch: { ...pane.record.launch, model } }),
      noteModels: (models) =>
        this.#models.set(
          pane.record.provider ?? '',
          models.map(({ id }) => id),
        ),
      untoldCommands: () =>
        personsCommands.untold(pane).map((each) => pick(each, ['id', 'command', 'running', 'exit_code'])),
      takeCommands: () => personsCommands.take(pane),
      notesOn: (commands) => personsCommands.notesOn(pane, commands),
      prepare: (choices) => this.#prepare(pane, choices),
      start: (request, events) => this.#start(pane, request, events),
      setConversationId: (conversationId) => {
        const before = pane.record.conversationId;
        if (conversationId !== before) panes.update(pane, { conversationId });
        return before !== null && conversationId !== before;
      },
      compose: async (message, accepts, { inlineBytes, inlinePages }, refused) => {
        const { 'attachments.inlineCount': items, 'attachments.inlineMegabytes': megabytes } =
          this.options.settings();
        const folder = await attachmentsOf(this.options, pane, this.#listingOf(pane));
        const files = await attachments.prepare(message.attachments ?? [], folder);
        const budget = { items, bytes: megabytes * 1e6 - inlineBytes, pages: INLINE_PDF_PAGES - inlinePages };
        return compose(message.text, files, accepts, budget, refused);
      },
      waiting: () => pane.record.waiting,
      beforeMessage: () => {
        const work: Promise<unknown>[] = [];
        this.sending.emit({ pane, work });
        return Promise.allSettled(work);
      },
      heldJobs: () => this.options.jobs.heldByProvider(pane),
      setStatus: (status, message) => {
        // The agent's own tools may have started or ended a server.
        this.options.ports.stir();
        const words = status === 'done' ? lastWords(this.of(pane).transcript) : undefined;
        this.options.statuses.set(pane, status, message, { words });
      },
      ask: (request, withdrawn) => approvals.ask(pane, request, withdrawn),
      announce: (source) => this.options.subagents.announce(pane, source),
      save: (record) => store.conversations.save(pane.id, record),
    };
  }

  async #prepare(pane: Pane, choices: Choices): Promise<RunRequest | Failure> {
    const { panes } = this.options;
    if (pane.record.provider === null) panes.update(pane, { provider: DEFAULT_PROVIDER });
    const listing = this.#listingOf(pane);
    if (!listing)
      return { kind: 'missing', text: `${this.#nameOf(pane)} is no longer in the agents.acp setting.` };
    return prepareRun(this.options, pane, listing, () => ({
      cwd: pane.record.cwd,
      resume: pane.record.conversationId,
      model: pane.record.launch.model ?? null,
      args: pane.record.launch.args ?? [],
      ...choices(),
    }));
  }

  #start(pane: Pane, request: RunRequest, events: RunEvents): Run {
    const { jobs, shells } = this.options;
    const pid = (): number | undefined => this.#loaded.get(pane)?.pid;
    const marker = shells.processTrees.adoptProvider(pane.id, pid);
    const announces = request.adapter.announcesJobs ?? false;
    const watcher = jobs.providerStarted(pane, { marker, pid, announces });
    return new Run(request, marker, watchJobs(watcher, events));
  }
}
