// What a provider implements to hold a conversation. Its adapter turns the CLI's protocol into these events, and knows
// nothing of processes, queues or storage.
import type { SubagentSource } from 'tandem-extension';
import type { Abilities, ContextUse, Problem, RateLimit, Usage } from '@shared/transcript';
import type { Request, Verdict } from '../../workspace/approvals/approvals';
import type { JobNews } from '../../workspace/jobs/provider-jobs';
import type { Prompt } from '../attachments/compose';
import type { Accepts } from '../attachments/prompt';
import type { CardChanges } from '../cards/entry';
import type { SubagentEnd } from './subagent-source';

/** `text` is a sentence for the person, which names the cause. */
export type Failure = Omit<Problem, 'retry'> & { text: string };

export type TurnOutcome = 'done' | 'interrupted' | Failure;

export interface ProviderSetup {
  /** What the person calls it. */
  name: string;
  /** Its label, if it runs as another agent's subagent. */
  subagent?: string;
  cwd: string;
  /** Tandem's MCP server. It needs `env`, which is secret, so that must never be put in an argument. */
  mcp: { command: string; args: string[]; env: Record<string, string> };
  /** The folder of attachments, which it should be able to read without asking. */
  attachments: string;
  /** The conversation to go on with. */
  resume: string | null;
  /** The permission mode that the person has chosen, if they have. */
  mode: string | null;
  model: string | null;
  /** The way to log in that the person has just chosen, from a failure's `logins`. */
  login?: string | undefined;
}

/** What a provider has just said of one of its subagents. */
export interface SubagentNews {
  started?: SubagentSource;
  text?: Parameters<ProviderEvents['text']>;
  tool?: Parameters<ProviderEvents['tool']>;
  notice?: string;
  ended?: SubagentEnd;
}

/** What an adapter reports. A `key` is its own name for a block of text or a tool call. */
export interface ProviderEvents {
  /** The id by which this conversation can be resumed, or null if there is nothing to resume after all. */
  conversation(id: string | null): void;
  /** The handshake ends with a call that has `modes`, even if that list is empty. */
  describe(abilities: Partial<Abilities>): void;
  mode(id: string): void;
  /** The person has chosen a model with one of the provider's own commands. */
  modelChosen?(id: string): void;
  /** Null if it has been emptied or compacted, and is not known yet. */
  context?(use: ContextUse | null): void;
  /** These replace any that have the same names. */
  rateLimits?(limits: RateLimit[]): void;
  /** More of a block's text. */
  text(key: string, kind: 'assistant' | 'thinking', more: string): void;
  /** A new tool call, or what has changed about one. */
  tool(key: string, changes: CardChanges): void;
  notice(text: string): void;
  /** What has been spent since the last report. */
  spent(usage: Usage): void;
  /** There is no verdict if the question is withdrawn, or its turn is interrupted. */
  ask(request: Request, withdrawn?: AbortSignal): Promise<Verdict | undefined>;
  /** The model has begun to answer, so the provider now keeps what it was sent. */
  answering?(): void;
  /** For a turn that no message prompted, as when a background job ends. */
  turnStarted(): void;
  turnEnded(outcome: TurnOutcome): void;
  /**
   * In place of the turn's end, when the model's server refuses what is in a request. `dropped` means that the message
   * had files inline and no answer, and that the provider no longer holds it.
   */
  refused(failure: Failure, dropped: boolean): void;
  /** Whether subagents are working, which they may do between turns. */
  delegating(busy: boolean): void;
  /** `key` is that of the call that started it, if one did. */
  subagent(key: string, news: SubagentNews): void;
  job?(news: JobNews): void;
  /** It cannot go on. Its process is ended, and the next message starts another. */
  failed(failure: Failure): void;
}

/** One run of a CLI. It is given one message at a time, the first perhaps before its handshake has finished. */
export interface ProviderSession {
  /** One line of its output, parsed. If this throws, the person is told that the line was not understood. */
  receive(message: object): void;
  /** What it can be shown inline, once its handshake has ended. */
  accepts(): Promise<Accepts>;
  /** `id` is a new UUID, by which the prompt can be taken back. */
  send(prompt: Prompt, id?: string): void;
  /**
   * Removes a prompt that had no answer, perhaps in an earlier run. False if the provider still holds it. With
   * `repeated`, an earlier message had the same text.
   */
  takeBack(id: string, text: string, repeated: boolean): Promise<boolean>;
  /**
   * Gives it a message for its next step, during a turn; false if it cannot take one now. `read` is called when that
   * step begins, which is in a turn of its own if this one has ended.
   */
  interject?(text: string, read: () => void): boolean;
  interrupt(): void;
  /** Rejects with the provider's reason if it refuses. */
  setMode(id: string): Promise<void>;
  setModel(id: string): Promise<void>;
  /** Why it exited, if that is more than a crash, such as being logged out. */
  explainExit?(stderr: string): Failure | undefined;
}

export interface Adapter {
  /** What follows the program in its argv, and what is added to its environment. */
  launch(
    setup: ProviderSetup,
    env: Readonly<Record<string, string>>,
  ): { args: string[]; env?: Record<string, string> };
  /** It tells its model the name of every file that it may read, so it must not be given the whole store. */
  listsFolders?: true;
  /** It reports every background command through `job`. */
  announcesJobs?: true;
  /** The modes that are known before it has run. */
  modes: Readonly<Abilities['modes']>;
  /** `write` sends the CLI one line of JSON. */
  connect(setup: ProviderSetup, write: (message: object) => void, events: ProviderEvents): ProviderSession;
}
