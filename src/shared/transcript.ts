// A conversation, in the one form that every provider's is turned into. All its text is untrusted.
import { z } from 'zod';
import { Actor } from './actor';
import { AttachmentRef } from './attachments';

export const ToolCall = z.object({
  name: z.string().describe("The provider's name for the tool"),
  kind: z.enum(['command', 'edit', 'read', 'search', 'fetch', 'delegate', 'plan', 'other']),
  status: z
    .enum(['running', 'done', 'failed', 'denied', 'interrupted', 'unfinished', 'not_run', 'unknown'])
    .describe(
      '`unfinished` and `not_run` are for a call that returned before its command in a shell had ended, or begun. `unknown` is for a command that has ended, with no word of how',
    ),
  command: z.string().optional(),
  shared: z.boolean().optional().describe("It used the pane's shared shell"),
  subagent: z.string().optional().describe('The id of the subagent that it started'),
  input: z.string().optional().describe('Its arguments, where no other field shows them'),
  output: z.string().optional(),
  exit_code: z.int().optional(),
  diffs: z
    .array(z.object({ path: z.string(), unified: z.string().describe('Hunks, each under its @@ line') }))
    .optional(),
  plan: z
    .array(z.object({ text: z.string(), status: z.enum(['pending', 'in_progress', 'completed']) }))
    .optional(),
  duration_ms: z.int().optional(),
});
export type ToolCall = z.infer<typeof ToolCall>;

/** One of a provider's modes, models or ways to log in. */
export const Choice = z.object({ id: z.string(), name: z.string(), description: z.string().optional() });
export type Choice = z.infer<typeof Choice>;

export const Problem = z.object({
  kind: z.enum(['missing', 'login', 'resume', 'error']),
  detail: z.string().optional().describe('What the provider printed'),
  command: z.string().optional().describe('What the person can run to fix it'),
  logins: z.array(Choice).optional().describe('The ways in which the agent can log in when it is asked to'),
  retry: z.boolean().describe('A message went unanswered, or a turn was cut short'),
  interrupted: z.boolean().optional().describe('Nothing failed: Tandem or the pane was closed in mid-turn'),
});
export type Problem = z.infer<typeof Problem>;

export const DeliveryState = z.object({
  taken: z.boolean().describe('The agent has it for good, so Retry asks the agent to go on'),
  pending: z
    .object({ id: z.string(), inline_bytes: z.int(), inline_pages: z.int().optional() })
    .optional()
    .describe('What the provider was last given for it, and has not answered. Retry takes that back first'),
});
export type DeliveryState = z.infer<typeof DeliveryState>;

export const EntryKind = z.enum(['user', 'assistant', 'thinking', 'tool', 'notice']);

export const Entry = z.object({
  id: z.int().describe('Counts up from 1 in each pane'),
  kind: EntryKind,
  text: z.string().describe('For a tool, one line that says what it does'),
  ms: z.int(),
  by: Actor.optional().describe('Who sent a `user` entry'),
  device_name: z.string().optional().describe('If that was a device'),
  delivery: DeliveryState.optional().describe('How far a `user` entry has got'),
  told_commands: z
    .array(z.int())
    .optional()
    .describe("The person's commands that a `user` entry told the agent of, by their ids in the history"),
  tool: ToolCall.optional(),
  attachments: z.array(AttachmentRef).optional().describe('In the order of their numbers'),
  problem: Problem.optional().describe('In a `notice` of a failure'),
});
export type Entry = z.infer<typeof Entry>;

/** A new or changed entry, or more text at the end of one. */
export type EntryChange = { entry: Entry } | { id: number; append: string };

export const Usage = z.object({
  cost_usd: z.number().optional(),
  input_tokens: z.int().optional(),
  output_tokens: z.int().optional(),
});
export type Usage = z.infer<typeof Usage>;

export const Message = z.object({
  message_id: z.string(),
  text: z.string(),
  by: Actor,
  device_name: z.string().optional(),
  attachments: z.array(AttachmentRef).optional(),
});
export type Message = z.infer<typeof Message>;

/** What a provider says of itself. */
export const Abilities = z.object({
  model: z.string().nullable(),
  models: z.array(
    Choice.extend({ resolves: z.string().optional().describe('The model that an alias names') }),
  ),
  modes: z.array(Choice),
  commands: z.array(
    z.object({
      name: z.string().describe('Without the slash'),
      description: z.string().optional(),
      hint: z.string().optional(),
    }),
  ),
});
export type Abilities = z.infer<typeof Abilities>;

const ContextUse = z.object({ used: z.int(), size: z.int() });
export type ContextUse = z.infer<typeof ContextUse>;

const RateLimit = z.object({
  name: z.string().describe('Such as its period'),
  used_percent: z.number().optional(),
  resets_ms: z.int().optional(),
});
export type RateLimit = z.infer<typeof RateLimit>;

const UntoldCommand = z.object({
  id: z.int(),
  command: z.string().describe('As the history has it'),
  running: z.boolean(),
  exit_code: z.int().nullable(),
});
export type UntoldCommand = z.infer<typeof UntoldCommand>;

export const ConversationState = Abilities.extend({
  provider_name: z.string(),
  starting: z.boolean().describe('Its provider has been started, and has yet to list its modes and commands'),
  working: z.boolean().describe('A turn is under way, so a message would be queued'),
  waiting: z.boolean().describe('Its worktree is not set up yet, so a message would be queued'),
  failure: z
    .int()
    .nullable()
    .describe('The entry of the failure that Retry would take up, even if notices follow it'),
  queue: z.array(Message).describe('With no turn under way, these wait for the person, as after a failure'),
  queue_held: z.boolean().describe('The queue waits for a withdrawn message that is being edited'),
  mode: z.string().nullable().describe('The permission mode'),
  chosen_model: z.string().nullable(),
  context: ContextUse.nullable().describe("How many tokens of the model's window the conversation fills"),
  rate_limits: z.array(RateLimit).describe('As the running provider last reported them'),
  untold_commands: z
    .array(UntoldCommand)
    .describe('What the person has run in the shared shell, which the next message will tell the agent'),
  usage: Usage.describe('For the whole conversation, as far as the provider reports it'),
  draft: z.string(),
  draft_attachments: z.array(AttachmentRef),
  draft_revision: z.int().describe('It rises at each change of the draft'),
});
export type ConversationState = z.infer<typeof ConversationState>;
