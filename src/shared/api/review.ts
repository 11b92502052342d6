// Reviewing the work in a pane's checkout: its changes, the person's comments on them, and committing.
import { z } from 'zod';
import { PaneId } from '../ids';
import { SystemText } from '../system-text';
import { type Declaration, Nothing } from './declare';
import { Path } from './terminal';
import { Check, CommitMessage } from './worktrees';

export const COMMENT_CHARS = 10_000;
/** A comment on more lines than this is about the file. */
export const COMMENT_LINES = 500;
/** A longer list is generated code or a misplaced folder. */
export const REVIEWED_FILES = 3000;
/** Room for the end of a failed check's output. */
const TOLD_CHARS = 50_000;

const ObjectId = z.string().regex(/^[\da-f]{40,64}$/, 'must be a full object id');
/** One state of a file, as git's mode and object id. */
const Version = z.string().regex(/^\d{6} [\da-f]{40,64}$/, 'must be a mode and an object id');
const Line = z.int().min(1);

export const Scope = z.enum(['branch', 'uncommitted', 'turn', 'unseen']);
export type Scope = z.infer<typeof Scope>;

const Change = z.object({
  name: z.string().describe("From the checkout's top folder"),
  former: z.string().optional().describe('Its name before a rename'),
  before: Version.optional().describe('Absent if it was added'),
  after: Version.optional().describe('Absent if it was deleted'),
  lines: z.object({ added: z.int(), removed: z.int() }).optional(),
});
export type Change = z.infer<typeof Change>;
export const Changes = z.object({ files: z.array(Change), more_files: z.int() });
export type Changes = z.infer<typeof Changes>;

const Comment = z.object({
  id: z.string(),
  file: z.string().describe("From the checkout's top folder"),
  line: z.int().describe('Where its lines are now, or where they were if they have gone'),
  end_line: z.int(),
  removed: z.boolean().describe('It is on lines that the change removed, and has their old numbers'),
  quote: z.array(z.string()).describe('Its lines, as they were when it was written'),
  text: z.string(),
  state: z.enum(['draft', 'sent', 'outdated', 'resolved']),
  sent: z.boolean(),
});
export type Comment = z.infer<typeof Comment>;

const Review = z.object({
  top: z.string(),
  worktree_id: z.string().nullable(),
  branch: z.string().nullable().describe('Null at a detached HEAD'),
  head: z.string().nullable().describe('Null before the first commit'),
  against: z.string().nullable().describe('What the whole branch is compared with'),
  scope: Scope,
  tree: z.string().describe('Names the files as they are now'),
  uncommitted: z.boolean().describe('They differ from HEAD'),
  operation: z.string().optional().describe('Such as "a merge", while one is under way'),
  merge: z
    .object({ message: z.string(), files: z.array(z.string()) })
    .optional()
    .describe('The commit that would finish a merge, and the files that it must have'),
  files: z.array(Change.extend({ viewed: z.boolean(), conflicted: z.boolean() })),
  more_files: z.int(),
  note: z.string().optional().describe('What is left out, or why there is nothing to show'),
  comments: z.array(Comment),
  agent: z.object({ block_id: PaneId, name: z.string() }).nullable().describe('Who would be sent them'),
  checks: z.array(Check),
});
export type Review = z.infer<typeof Review>;
export type ReviewedFile = Review['files'][number];

const Content = z.object({
  kind: z.enum(['text', 'image', 'binary', 'huge']),
  text: z.string().describe('An image is in base64'),
});
export type Content = z.infer<typeof Content>;

const OfPane = z.object({ id: PaneId });
const OfComment = OfPane.extend({ comment: z.string() });
const CommentText = z.string().trim().min(1, 'must not be empty').max(COMMENT_CHARS);

export const reviewOperations = {
  'review.get': {
    route: 'GET /api/v1/panes/:id/review',
    summary: "List what has changed in a pane's checkout, with its comments and checks",
    internal: true,
    also: ['view'],
    input: OfPane.extend({ scope: Scope.default('branch') }),
    output: Review,
  },
  'review.file': {
    route: 'GET /api/v1/panes/:id/review/file',
    summary: 'Read a changed file, before and after',
    internal: true,
    also: ['view'],
    input: OfPane.extend({ name: Path, before: Version.optional(), after: Version.optional() }),
    output: z.object({ before: Content.optional(), after: Content.optional() }),
  },
  'review.viewed': {
    route: 'POST /api/v1/panes/:id/review/viewed',
    summary: 'Tick a file as viewed for as long as it is this version, or clear its tick',
    internal: true,
    also: ['type'],
    input: OfPane.extend({ name: Path, after: Version.optional(), viewed: z.boolean() }),
    output: Nothing,
  },
  'review.looked': {
    route: 'POST /api/v1/panes/:id/review/looked',
    summary: 'Note the files as the person has last seen them',
    internal: true,
    also: ['type'],
    input: OfPane.extend({
      tree: ObjectId,
      finished: z.boolean().optional().describe('Every file has its tick'),
    }),
    output: Nothing,
  },
  'review.tell': {
    route: 'POST /api/v1/panes/:id/review/message',
    summary: "Give one message to the agent of a pane's checkout; 409 if it cannot take one now",
    internal: true,
    input: OfPane.extend({ text: z.string().min(1).max(TOLD_CHARS) }),
    output: z.object({ block_id: PaneId }),
  },
  'review.commit': {
    route: 'POST /api/v1/panes/:id/commit',
    summary: "Commit files of a pane's checkout as they are now, with its hooks",
    internal: true,
    input: OfPane.extend({
      message: CommitMessage,
      files: z.array(Path).max(2 * REVIEWED_FILES),
    }),
    output: z.object({ commit: z.string() }),
  },
  'comments.add': {
    route: 'POST /api/v1/panes/:id/comments',
    summary: "Comment on a line, or a range of lines, of a file in a pane's checkout",
    also: ['type'],
    status: 201,
    input: OfPane.extend({
      file: Path.describe("From the checkout's top folder, or absolute"),
      line: Line,
      end_line: Line.optional(),
      text: CommentText,
      version: Version.optional().describe(
        'The version that the numbers are from. Default: the file as it is',
      ),
      removed: z.boolean().optional().describe('That version is the one from before the change'),
      comment: SystemText.min(1)
        .max(100)
        .optional()
        .describe('An id for it, so that a repeated call adds nothing'),
    }),
    output: Comment,
  },
  'comments.list': {
    route: 'GET /api/v1/panes/:id/comments',
    summary: "List the comments on a pane's checkout, oldest first",
    also: ['view'],
    input: OfPane,
    output: z.object({ comments: z.array(Comment) }),
  },
  'comments.send': {
    route: 'POST /api/v1/panes/:id/comments/send',
    summary: 'Give every draft to the agent, as one message; 409 if it cannot take one now',
    also: ['type'],
    input: OfPane,
    output: z.object({ sent: z.int().describe('How many comments') }),
  },
  'comments.update': {
    route: 'PATCH /api/v1/panes/:id/comments/:comment',
    summary: 'Resolve a comment, reopen it, or change its text, which makes it a draft again',
    also: ['type'],
    input: OfComment.extend({ text: CommentText.optional(), resolved: z.boolean().optional() }),
    output: Comment,
  },
  'comments.delete': {
    route: 'DELETE /api/v1/panes/:id/comments/:comment',
    summary: 'Delete a comment',
    also: ['type'],
    input: OfComment,
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
