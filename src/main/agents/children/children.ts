// Starts child conversations: which provider each gets, how many may run, and what each needs of its pane.
import type { ConversationRequest } from 'tandem-extension';
import type { RunningProcess } from '@shared/api/lifecycle';
import { messageOf, RequestError } from '@shared/errors';
import { MESSAGE_CHARS } from '@shared/limits';
import { DEFAULT_PROVIDER } from '@shared/providers';
import { subagentName } from '@shared/wording';
import type { Notices } from '../../storage/notices';
import type { Pane } from '../../workspace/panes/pane';
import type { Conversations } from '../conversation/conversations';
import { catalog, type Listing, listingOf } from '../providers/catalog';
import type { AttemptOwner } from '../runs/attempt';
import type { OpenCall } from '../runs/open-calls';
import { isInstalled, type RunOptions, prepareRun } from '../runs/prepare';
import { Run } from '../runs/run';
import type { Subagent } from '../subagents/subagent';
import { Child } from './child';
import { modeOfAnother } from './modes';

export interface ChildrenOptions extends RunOptions {
  conversations: Conversations;
  notices: Notices;
}

/** Each child is a process of some hundreds of megabytes, which spends the person's money. */
export const MAX_IN_A_PANE = 4;
const MAX_IN_ALL = 12;
/** In one pane. It stops an endless chain of children, which is possible when a call cannot be told to be a child's. */
const MAX_IN_AN_HOUR = 60;
const HOUR_MS = 3_600_000;

export class Children {
  /** For each child whose processes could not be ended, the function that tries again. */
  readonly #unended = new Set<() => Promise<void>>();
  readonly #working = new Map<Child, Pane>();
  readonly #startedMs = new WeakMap<Pane, number[]>();

  constructor(private readonly options: ChildrenOptions) {}

  /** A provider that cannot start is a child that fails, and not a refusal. */
  async start(pane: Pane, { label, prompt, provider, tool }: ConversationRequest): Promise<Child> {
    const { conversations, panes, subagents } = this.options;
    if (prompt.trim() === '' || prompt.length > MESSAGE_CHARS)
      throw new RequestError(400, `prompt: must have from 1 to ${MESSAGE_CHARS} characters.`);
    const listing = await this.#listingFor(pane, provider);
    // The pane may have closed meanwhile, and nothing would then end the child.
    const cwd = panes.folders.own(panes.stillOpen(pane));
    const parent = pane.record.view === 'agent' ? conversations.of(pane) : undefined;
    const leader = listing.id === (pane.record.provider ?? DEFAULT_PROVIDER) ? parent : undefined;
    const mode = leader ? leader.state.mode : modeOfAnother(listing, parent?.state.mode ?? null);
    const call = tool ? this.#callOf(pane, tool, label, parent?.callsOf(tool) ?? []) : undefined;
    this.#admit(pane);

    const subagent = subagents.announce(pane, { label, prompt, messages: 'It is starting.' });
    call?.link(subagent.id, subagent.record.label, prompt);
    const child = new Child(subagent, prompt, mode, this.#ownerFor(pane, cwd, listing, subagent));
    const unfollow = parent?.changed.on(() => child.follow(parent.state.mode, leader !== undefined));
    child.spent.on((usage) => parent?.spend(usage));
    this.#working.set(child, pane);
    subagent.ended.on(() => {
      unfollow?.();
      this.#working.delete(child);
    });
    return child;
  }

  /** The children whose work closing these panes would cut short. */
  workingIn(panes: readonly Pane[]): RunningProcess[] {
    return [...this.#working].flatMap(([{ pid, providerName: name, subagent }, pane]) =>
      pid && panes.includes(pane)
        ? { block_id: pane.id, pid, name, command: subagentName(subagent.record.label), detached: false }
        : [],
    );
  }

  #in(pane: Pane): Child[] {
    return [...this.#working].flatMap(([child, its]) => (its === pane ? child : []));
  }

  async #listingFor({ record }: Pane, provider: string | undefined): Promise<Listing> {
    const settings = this.options.settings();
    const named = provider ?? (record.view === 'agent' ? (record.provider ?? DEFAULT_PROVIDER) : undefined);
    if (named !== undefined) return listingOf(settings, named);
    const all = catalog(settings);
    for (const listing of [...all.filter(({ id }) => id === record.provider), ...all])
      if (await isInstalled(this.options, listing)) return listing;
    return listingOf(settings, DEFAULT_PROVIDER);
  }

  /** A child has its pane's token, so only its cards tell its calls from its parent's. */
  #callOf(pane: Pane, tool: string, label: string, parents: OpenCall[]): OpenCall | undefined {
    const calls = [...parents, ...this.#in(pane).flatMap((child) => child.callsOf(tool))];
    const call =
      calls.find(({ words }) => words.includes(JSON.stringify(label))) ??
      calls.find(({ words }) => words.includes(label)) ??
      parents[0];
    if (call && !parents.includes(call))
      throw new RequestError(403, 'A child conversation cannot start another. Do the work yourself.');
    return call;
  }

  #admit(pane: Pane): void {
    const recent = (this.#startedMs.get(pane) ?? []).filter((ms) => ms > Date.now() - HOUR_MS);
    const full = (holder: string, limit: number): Error =>
      new RequestError(429, `${holder} already has ${limit} child conversations; wait for one to end.`);
    if (this.#in(pane).length >= MAX_IN_A_PANE) throw full('This pane', MAX_IN_A_PANE);
    if (this.#working.size >= MAX_IN_ALL) throw full('Tandem', MAX_IN_ALL);
    if (recent.length >= MAX_IN_AN_HOUR)
      throw new RequestError(
        429,
        `This pane has started ${MAX_IN_AN_HOUR} child conversations within an hour, which is the limit.`,
      );
    this.#startedMs.set(pane, [...recent, Date.now()]);
  }

  #ownerFor(pane: Pane, cwd: string, listing: Listing, subagent: Subagent): AttemptOwner {
    const { approvals, subagents } = this.options;
    const { label } = subagent.record;
    // The pane's arguments may be what limits its agent, and those of a text interface are of no use here.
    const alike = pane.record.view === 'agent' && listing.id === pane.record.provider;
    const { model = null, args = [] } = alike ? pane.record.launch : {};
    return {
      providerName: () => listing.name,
      announce: (source) => subagents.announce(pane, source),
      ask: (request, withdrawn) => {
        // Unless the provider has worded it as this subagent's question already.
        const summary =
          request.subagent === label ? request.summary : `${subagentName(label)}: ${request.summary}`;
        return approvals.ask(pane, { ...request, subagent: label, summary }, withdrawn);
      },
      prepare: (choices) =>
        prepareRun(this.options, pane, listing, () => ({ cwd, resume: null, model, args, ...choices() })),
      start: (request, events) => {
        let run: Run | undefined;
        const marker = this.#adopt(pane, subagent, () => run?.pid);
        run = new Run({ ...request, setup: { ...request.setup, subagent: label } }, marker, events);
        return run;
      },
    };
  }

  /** Gives a marker of the child's own, so that all that it starts ends with it, and nothing of its parent's does. */
  #adopt(pane: Pane, subagent: Subagent, pid: () => number | undefined): string {
    const { notices, shells } = this.options;
    const tree = shells.processTrees.adoptJob(pane.id, pid);
    subagent.ended.on(() => {
      const end = (): Promise<void> => tree.end().then(() => tree.release());
      end().catch((error: unknown) => {
        this.#unended.add(end);
        const text = `What a subagent started may still be running (${messageOf(error)}).`;
        notices.post('subagents', 'warning', text, async () => {
          for (const again of this.#unended) await again().then(() => this.#unended.delete(again));
        });
      });
    });
    return tree.marker;
  }
}
