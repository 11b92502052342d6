// An agent pane's conversation.
import { z } from 'zod';
import { AttachmentRef, MESSAGE_FILES } from '../attachments';
import { PaneId } from '../ids';
import { ChoiceName } from '../launch';
import { MESSAGE_CHARS } from '../limits';
import { ConversationState, Entry, EntryKind, Message } from '../transcript';
import { Count, type Declaration, Nothing } from './declare';

const OnePane = z.object({ id: PaneId });
const Text = z.string().max(MESSAGE_CHARS);
const Files = z.array(AttachmentRef).max(MESSAGE_FILES, `a message can carry at most ${MESSAGE_FILES} files`);
const Draft = z.object({ text: Text, attachments: Files });
const Base = Draft.describe('The draft as the caller last knew it. What others have changed since is kept');
const Revision = ConversationState.shape.draft_revision;
const OneMessage = OnePane.extend({ message_id: z.string() });
/** A page is read in one step, during which no shell moves. */
const MAX_PAGE_ENTRIES = 500;
/** Longer than the paths that people type. */
const MAX_QUERY_CHARS = 500;

export const conversationOperations = {
  'conversation.send': {
    route: 'POST /api/v1/panes/:id/messages',
    summary: 'Send the agent a message, or queue it if a turn is under way',
    also: ['type', 'opener'],
    input: OnePane.extend({
      text: Text.default(''),
      attachments: Files.optional(),
      message_id: z.string().min(1).max(200).optional().describe('A repeat of one is ignored'),
      in_place_of: z.string().optional().describe('A withdrawn message, whose place in the queue it takes'),
      from_draft: z
        .object({ left: Draft, base: Base })
        .optional()
        .describe('For the owner: it leaves the draft in the same step, and `left` is what stays there'),
    }),
    output: z.object({ message_id: z.string(), queued: z.boolean(), draft_revision: Revision.optional() }),
    status: 202,
  },
  'conversation.arrived': {
    route: 'GET /api/v1/panes/:id/messages/:message_id',
    summary: 'Say whether a message is in the queue or the transcript, as after a lost reply',
    internal: true,
    input: OneMessage,
    output: z.object({ arrived: z.boolean(), draft_revision: Revision }),
  },
  'conversation.withdraw': {
    route: 'DELETE /api/v1/panes/:id/messages/:message_id',
    summary: 'Take a message back from the queue; 409 if it has been sent',
    internal: true,
    also: ['type'],
    input: OneMessage.extend({
      to_draft: z
        .boolean()
        .optional()
        .describe('For the owner: it joins the draft, and keeps its place until that is sent or emptied'),
      hold: z
        .boolean()
        .optional()
        .describe('What is behind it waits until a message is sent in its place, or it is withdrawn again'),
    }),
    output: Message,
  },
  'conversation.interrupt': {
    route: 'POST /api/v1/panes/:id/interrupt',
    summary: 'End the turn that is under way, if there is one',
    also: ['type', 'opener'],
    input: OnePane,
    output: Nothing,
    status: 202,
  },
  'conversation.retry': {
    route: 'POST /api/v1/panes/:id/retry',
    summary: 'Take up the turn that failed, or else send the queue that is waiting',
    also: ['type', 'opener'],
    input: OnePane.extend({
      fresh: z.boolean().optional().describe("In a new conversation, when the provider's cannot be resumed"),
    }),
    output: Nothing,
    status: 202,
  },
  'conversation.logIn': {
    route: 'POST /api/v1/panes/:id/login',
    summary: "Have the agent log in, in one of its failure's `logins`, and take up the turn that failed",
    input: OnePane.extend({ method: z.string() }),
    output: Nothing,
    status: 202,
  },
  'conversation.transcript': {
    route: 'GET /api/v1/panes/:id/transcript',
    summary: 'Read a page of the transcript, oldest first: its end, unless `before` or `after` is given',
    also: ['view', 'teammate'],
    input: OnePane.extend({
      before: Count.optional().describe("An entry's id"),
      after: Count.optional().describe("An entry's id, or 0 for the start"),
      kind: EntryKind.optional(),
      limit: Count.pipe(z.int().min(1).max(MAX_PAGE_ENTRIES)).default(100).describe('By default 100'),
    }),
    output: z.object({
      entries: z.array(Entry),
      more: z.boolean().describe('There are others in that direction'),
    }),
  },
  'conversation.state': {
    route: 'GET /api/v1/panes/:id/conversation',
    summary: "Read a conversation's queue, mode, usage and draft",
    internal: true,
    input: OnePane,
    output: ConversationState,
  },
  'conversation.update': {
    route: 'PATCH /api/v1/panes/:id/conversation',
    summary: 'Save the draft, switch the permission mode or the model, or keep commands from the agent',
    internal: true,
    input: OnePane.extend({
      draft: Text.optional(),
      draft_attachments: Files.optional(),
      draft_base: Base.optional(),
      mode: z.string().optional(),
      model: ChoiceName.min(1).optional(),
      withhold_to: z
        .int()
        .optional()
        .describe('The last of the `untold_commands` that the agent is not to be told of'),
    }),
    output: z.object({ draft_revision: Revision }),
  },
  'conversation.files': {
    route: 'GET /api/v1/panes/:id/files',
    summary: "Find files and folders in the agent's folder by parts of their paths, the best match first",
    internal: true,
    input: OnePane.extend({ query: z.string().max(MAX_QUERY_CHARS).default('') }),
    output: z.object({
      query: z.string(),
      paths: z.array(z.string()).describe("From the agent's folder. A folder's ends in /"),
    }),
  },
  'conversation.start': {
    route: 'POST /api/v1/panes/:id/conversation/start',
    summary: 'Start the provider before a message does, so that it lists its modes and commands',
    internal: true,
    input: OnePane,
    output: Nothing,
    status: 202,
  },
} as const satisfies Record<string, Declaration>;
