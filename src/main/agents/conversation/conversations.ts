// Gives each agent pane its conversation, and each conversation what it needs of the rest of Tandem.
import type { RunningProcess } from '@shared/api/lifecycle';
import { RequestError } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import { CLOSED_PANES_KEPT } from '@shared/limits';
import type { Settings } from '@shared/settings/schema';
import type { Abilities } from '@shared/transcript';
import type { Approvals } from '../../approvals/approvals';
import type { Attachments } from '../../attachments/attachments';
import { compose } from '../../attachments/compose';
import type { Jobs } from '../../jobs/jobs';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import type { Host } from '../../platform/host';
import { MARKER_VARIABLE } from '../../processes/marker';
import type { Launcher } from '../../shells/launcher';
import type { Shells } from '../../shells/shells';
import type { Store } from '../../store/store';
import type { Subagents } from '../../subagents/subagents';
import { mcpServer, PANE_VARIABLES } from '../mcp-server';
import { findAgentProgram } from '../program';
import { catalog, type Listing } from './catalog';
import { Conversation } from './conversation';
import type { Failure } from './provider';
import { Run, type RunEvents } from './run';
import type { Surroundings } from './surroundings';
import { Transcript } from './transcript';

export interface ConversationsOptions {
  host: Host;
  /** The data folder. */
  home: string;
  store: Store;
  panes: Panes;
  shells: Shells;
  launcher: Launcher;
  approvals: Approvals;
  attachments: Attachments;
  jobs: Jobs;
  subagents: Subagents;
  settings(): Settings;
}

/** For a pane that was opened with none. */
const DEFAULT_PROVIDER = 'claude';

export class Conversations {
  readonly #options: ConversationsOptions;
  /** Each is loaded when it is first needed, so that many panes cost a start nothing. */
  readonly #loaded = new Map<Pane, Conversation>();
  /** Those that can still be reopened. */
  #closed: PaneId[] = [];

  constructor(options: ConversationsOptions) {
    this.#options = options;
    const { panes, store } = options;
    const stored = (): PaneId[] => store.blocks.panes().map(({ id }) => id);
    store.conversations.keepOnly(stored());
    store.database.closing.on(() => store.conversations.keepOnly(stored()));
    panes.closed.on((pane) => {
      this.#loaded.get(pane)?.close();
      this.#loaded.delete(pane);
    });
    panes.deleted.on((ids) => {
      this.#closed = [...this.#closed, ...ids].slice(-CLOSED_PANES_KEPT);
      store.conversations.keepOnly([...panes.all.map((pane) => pane.id), ...this.#closed]);
    });
    panes.reopened.on(({ pane, former }) => {
      this.#closed = this.#closed.filter((id) => id !== former);
      store.conversations.move(former, pane.id);
    });
  }

  of(pane: Pane): Conversation {
    if (pane.record.view !== 'agent')
      throw new RequestError(409, 'That is a terminal pane, which holds no conversation.');
    const known = this.#loaded.get(pane);
    if (known) return known;
    const { conversations } = this.#options.store;
    const transcript = new Transcript(pane.id, conversations);
    const conversation = new Conversation(
      transcript,
      conversations.record(pane.id),
      this.#surroundings(pane),
    );
    this.#loaded.set(pane, conversation);
    return conversation;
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
    return catalog(this.#options.settings()).find(({ id }) => id === (record.provider ?? DEFAULT_PROVIDER));
  }

  #nameOf(pane: Pane): string {
    return this.#listingOf(pane)?.name ?? pane.record.provider ?? '';
  }

  async #attachmentsOf(pane: Pane): Promise<string> {
    const { attachments } = this.#options;
    return this.#listingOf(pane)?.adapter.listsFolders ? attachments.folderFor(pane.id) : attachments.folder;
  }

  #surroundings(pane: Pane): Surroundings {
    const { approvals, attachments, panes, store } = this.#options;
    let told: Partial<Abilities> = {};
    return {
      providerName: () => this.#nameOf(pane),
      abilities: () => ({
        model: null,
        commands: [],
        modes: this.#listingOf(pane)?.adapter.modes ?? [],
        ...told,
      }),
      describe: (abilities) => {
        told = { ...told, ...abilities };
        this.#loaded.get(pane)?.changed.emit();
      },
      start: (mode, events, wanted) => this.#start(pane, mode, events, wanted),
      setConversationId: (conversationId) => {
        const before = pane.record.conversationId;
        if (conversationId !== before) panes.update(pane, { conversationId });
        return before !== null && conversationId !== before;
      },
      compose: async (message, accepts, spent, refused) => {
        const { 'attachments.inlineCount': items, 'attachments.inlineMegabytes': megabytes } =
          this.#options.settings();
        const files = await attachments.prepare(message.attachments ?? [], await this.#attachmentsOf(pane));
        return compose(message.text, files, accepts, { items, bytes: megabytes * 1e6 - spent }, refused);
      },
      setStatus: (status, message) => panes.setStatus(pane, status, message),
      ask: (request, withdrawn) => approvals.ask(pane, request, withdrawn),
      announce: (source) => this.#options.subagents.announce(pane, source),
      save: (record) => store.conversations.save(pane.id, record),
    };
  }

  async #start(
    pane: Pane,
    mode: () => string | null,
    events: RunEvents,
    wanted: () => boolean,
  ): Promise<Run | Failure | undefined> {
    const { host, home, launcher, panes, shells } = this.#options;
    if (pane.record.provider === null) panes.update(pane, { provider: DEFAULT_PROVIDER });
    const listing = this.#listingOf(pane);
    if (!listing)
      return { kind: 'missing', text: `${this.#nameOf(pane)} is no longer in the agents.acp setting.` };
    const {
      name,
      adapter,
      command: [file = '', ...args],
    } = listing;
    await launcher.environmentWith(file);
    const env = await launcher.guardedEnvironment(pane.id);
    const attachments = await this.#attachmentsOf(pane);
    if (!wanted()) return undefined;

    const program = findAgentProgram({ host, env }, file);
    if (!program)
      return {
        kind: 'missing',
        text: `${name} is not installed: "${file}" is not on your PATH.`,
        command: listing.install,
      };
    const { cwd, conversationId: resume } = pane.record;
    // An agent must never go to work in a folder other than the one that it was given.
    if (!host.canEnter(cwd))
      return {
        kind: 'error',
        text: `${name} cannot start, because the folder ${cwd} is gone or cannot be entered.`,
      };
    const mcp = {
      ...mcpServer({ host, home }),
      env: Object.fromEntries(PANE_VARIABLES.map((variable) => [variable, env[variable] ?? ''])),
    };
    const pid = (): number | undefined => this.#loaded.get(pane)?.pid;
    const marked = shells.adopt(pane.id, pid);
    const provider = {
      marker: marked[MARKER_VARIABLE] ?? '',
      pid,
      announces: adapter.announcesJobs ?? false,
    };
    return new Run(
      {
        adapter,
        program: [...program, ...args],
        env: { ...env, ...marked },
        setup: { name, cwd, mcp, resume, mode: mode(), attachments },
      },
      this.#options.jobs.listen(pane, provider, events),
    );
  }
}
