import type { PaneStatus } from '@shared/api/panes';
import type { Abilities, Message } from '@shared/transcript';
import type { ConversationRecord } from '../../storage/database/conversation-store';
import type { Prompt } from '../attachments/compose';
import type { Accepts } from '../attachments/prompt';
import type { SubagentReport, SubagentSource } from '../subagents/source';
import type { Failure, ProviderEvents } from './provider';
import type { Run, RunEvents } from './run';

/** What a conversation needs of its pane. */
export interface Surroundings {
  providerName(): string;
  abilities(): Abilities;
  describe: ProviderEvents['describe'];
  /** Gives nothing if `wanted` is false by the time that all is ready. */
  start(
    mode: () => string | null,
    events: RunEvents,
    wanted: () => boolean,
  ): Promise<Run | Failure | undefined>;
  /** Whether that leaves an earlier conversation behind. */
  setConversationId(id: string | null): boolean;
  /** `held` says what the provider's conversation already holds. `refused` is as for `compose`. */
  compose(message: Message, accepts: Accepts, held: ConversationRecord, refused: boolean): Promise<Prompt>;
  /** How many running jobs would end with the provider. */
  heldJobs(): number;
  setStatus(status: PaneStatus, message?: string): void;
  ask: ProviderEvents['ask'];
  announce(source: SubagentSource): SubagentReport;
  save(record: ConversationRecord): void;
}
