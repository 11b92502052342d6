import { z } from 'zod';
import { ShellId } from '../ids';
import { Count, type Declaration, Nothing } from './declare';

/** Why a write was refused. `input_full`: the program is not reading, and too much already waits for it. */
export const Refusal = z.enum([
  'agent_lease',
  'human_in_control',
  'human_typing',
  'draft',
  'sized_by_view',
  'not_running',
  'input_full',
  'disconnected',
]);
export type Refusal = z.infer<typeof Refusal>;

export const Written = z.object({ written: z.boolean(), reason: Refusal.optional() });

export const Scrollback = Count.optional().describe('How many earlier lines to add');

export const ScreenText = z.object({
  lines: z.array(z.string()),
  /** From 0, within the visible rows. */
  cursor: z.object({ row: z.int(), col: z.int() }),
  rows: z.int(),
  cols: z.int(),
  alternate: z.boolean(),
});
export type ScreenText = z.infer<typeof ScreenText>;

export const FeedQuery = z.object({
  raw: z
    .stringbool()
    .optional()
    .describe("With `1`, start with the log's tail in place of a repainted screen"),
});

/** The fields of a call that types, for a caller whose replies may be lost. */
export const TypedOnce = {
  input_id: z
    .string()
    .min(1)
    .max(200)
    .optional()
    .describe('A repeat of one gets the first answer, and types nothing'),
  generation: z
    .int()
    .optional()
    .describe("For Tandem's own pages: 409 if the shell has restarted since they saw it"),
};

const OneShell = z.object({ id: ShellId });

export const shellOperations = {
  'shells.keys': {
    route: 'POST /api/v1/shells/:id/keys',
    summary: 'Type into a shell as the person',
    internal: true,
    input: OneShell.extend({ text: z.string() }),
    output: Written,
  },
  'shells.draft': {
    route: 'POST /api/v1/shells/:id/draft',
    summary: 'Tell whether the person has left a line half typed in a shell',
    internal: true,
    input: OneShell,
    output: z.object({ draft: z.boolean() }),
  },
  'shells.takeOver': {
    route: 'POST /api/v1/shells/:id/take-over',
    summary: 'Refuse agents until the shell is handed back',
    also: ['type'],
    input: OneShell,
    output: Nothing,
  },
  'shells.handBack': {
    route: 'POST /api/v1/shells/:id/hand-back',
    summary: 'Let agents use the shell again',
    also: ['type'],
    input: OneShell,
    output: Nothing,
  },
  'shells.picture': {
    route: 'GET /api/v1/shells/:id/pictures/:picture',
    summary: 'Get a picture that a program has shown; 404 once it is no longer kept',
    internal: true,
    input: z.object({ id: ShellId, picture: z.string() }),
    output: z.object({
      format: z.enum(['file', 'rgb', 'rgba']),
      deflated: z.boolean(),
      width: z.int(),
      height: z.int(),
      data64: z.string(),
    }),
  },
  'shells.screen': {
    route: 'GET /api/v1/shells/:id/screen',
    summary: "Read a shell's screen as text",
    also: ['teammate'],
    input: OneShell.extend({ scrollback: Scrollback }),
    output: ScreenText,
  },
  'shells.clear': {
    route: 'POST /api/v1/shells/:id/clear',
    summary:
      "Empty a shell's screen and scrollback, but for the cursor's line. Its log and its commands stay",
    internal: true,
    input: OneShell,
    output: Nothing,
  },
  'shells.feed': {
    route: 'GET /api/v1/shells/:id/feed',
    summary: "Follow a shell's output",
    input: OneShell.extend(FeedQuery.shape),
    output: 'feed',
  },
} as const satisfies Record<string, Declaration>;
