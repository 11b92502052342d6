// One search of what every pane, drawer and conversation has stored.
import { z } from 'zod';
import { Actor } from '../actor';
import { PaneId, ShellId } from '../ids';
import { Count, type Declaration } from './declare';
import { QUERY_CHARS } from './history';

/** For each terminal, drawer and conversation, so that a noisy one does not crowd out the rest. */
export const HITS_FROM_ONE = 50;
/** More than anyone reads before they add a word. */
export const HITS_IN_ALL = 500;

const Hit = z.object({
  block_id: PaneId,
  title: z.string().describe("The pane's"),
  shell_id: ShellId.nullable().describe('Null in a conversation'),
  text: z.string().describe('The line, with secrets masked. Of a long one, the part around the match'),
  match: z.object({ from: z.int(), to: z.int() }).describe('Where the match is in `text`'),
  offset: z
    .int()
    .optional()
    .describe("Where the line is in the shell's log, unless an earlier shell printed it"),
  entry_id: z.int().optional().describe('Where it is in the conversation'),
  command: z.string().optional().describe('The command that printed it, as the history has that'),
  command_id: z.int().optional(),
  by: Actor.optional().describe('Who ran that command, or wrote that entry'),
});
export type Hit = z.infer<typeof Hit>;

export const searchOperations = {
  'search.run': {
    route: 'POST /api/v1/search',
    summary: 'Find lines in the stored output and conversations of every pane, newest first within each',
    also: ['teammate'],
    input: z.object({
      query: z.string().trim().min(1).max(QUERY_CHARS).describe('Case is ignored'),
      regex: z.boolean().default(false).describe("`query` is a regular expression, in JavaScript's syntax"),
      block_id: PaneId.optional().describe(
        'Only this pane. Ask for each in turn to show hits as they are found',
      ),
    }),
    output: z.object({ hits: z.array(Hit), more: z.boolean().describe('Some hits are left out') }),
  },
  'search.around': {
    route: 'GET /api/v1/shells/:id/around',
    summary: "Give the stored lines on each side of a hit's, with secrets masked",
    internal: true,
    input: z.object({ id: ShellId, offset: Count }),
    output: z.object({ before: z.string(), after: z.string() }),
  },
} as const satisfies Record<string, Declaration>;
