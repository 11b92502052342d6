import type { PaneStatus } from '@shared/api/panes';
import type { Choice, Message, UntoldCommand } from '@shared/transcript';
import type { ConversationRecord } from '../../storage/database/conversation-store';
import type { Prompt } from '../attachments/compose';
import type { Accepts } from '../attachments/prompt';
import type { AttemptOwner } from '../runs/attempt';

/** What a conversation needs of its pane. */
export interface ConversationPane extends AttemptOwner {
  /** The provider's modes that are known before it has run. */
  modes(): readonly Choice[];
  chosenModel(): string | null;
  chooseModel(id: string): void;
  /** The provider has listed these. */
  noteModels(models: readonly Choice[]): void;
  /** What the person has run in the shared shell, and the agent has not been told of. */
  untoldCommands(): UntoldCommand[];
  /** Gives their ids, and counts them as told. */
  takeCommands(): number[];
  notesOn(commands: readonly number[]): string[];
  /** Stores the provider's id, and gives whether it replaces that of an earlier conversation. */
  setConversationId(id: string | null): boolean;
  /** `held` says what the provider's conversation already holds. `refused` is as for `compose`. */
  compose(message: Message, accepts: Accepts, held: ConversationRecord, refused: boolean): Promise<Prompt>;
  /** How many running jobs would end with the provider. */
  heldJobs(): number;
  /** Its worktree is not ready, so no provider may start. */
  waiting(): boolean;
  /** Resolves when the agent may be given its next message. */
  beforeMessage(): Promise<unknown>;
  /** `done` takes the agent's last words from the transcript. */
  setStatus(status: PaneStatus, message?: string): void;
  save(record: ConversationRecord): void;
}
