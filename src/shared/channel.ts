// The one stream between a page and the services. It carries the state and every view's feed down, and
// every view's keys up, in order. A view is a number that the page picks.
import { z } from 'zod';
import type { Actor } from './actor';
import type { CommandPageChange } from './agent-commands';
import { Cells } from './api/declare';
import type { Refusal } from './api/shells';
import type { FeedEvent } from './feed';
import { MachineId, PaneId, ShellId, TabId, WorkspaceId } from './ids';
import type { Patch } from './patch';
import type { AppState } from './state';
import type { ConversationState, Entry, EntryChange } from './transcript';

/** The workspace is the owner's alone. The phone page is for any grant, and is sent only what that grant may see. */
export const PageKind = z.enum(['workspace', 'phone']);
export type PageKind = z.infer<typeof PageKind>;

const view = z.int();
const Colour = z.string().regex(/^#[0-9a-f]{6}$/i);

export const UpMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('attach'), view, shell: ShellId }),
  /** Attaches a view that only watches: it has no keys, and never sets the size. It has the log up to `from` already. */
  z.object({ type: z.literal('watch'), view, shell: ShellId, from: z.int().min(0).optional() }),
  z.object({ type: z.literal('detach'), view }),
  /** The view is on screen with room for this size. */
  z.object({ type: z.literal('show'), view, size: z.object({ rows: Cells, cols: Cells }) }),
  z.object({ type: z.literal('hide'), view }),
  z.object({ type: z.literal('focus'), view }),
  /** The view has parsed this many more bytes. */
  z.object({ type: z.literal('ack'), view, bytes: z.int().min(0) }),
  /** With `binary`, each character is one byte, as in the oldest mouse encoding. */
  z.object({ type: z.literal('input'), view, data: z.string(), binary: z.boolean().optional() }),
  /**
   * The page shows this pane, with its conversation if it has one, or no longer does. A phone shows one at a time.
   * A restored terminal that has no shell yet is given one.
   */
  z.object({ type: z.literal('follow'), pane: PaneId }),
  z.object({ type: z.literal('unfollow'), pane: PaneId }),
  /** The page lists the commands of this pane's agent, from one id or else the last few. It picks `list` too. */
  z.object({ type: z.literal('list'), list: z.int(), pane: PaneId, from: z.int().optional() }),
  z.object({ type: z.literal('unlist'), list: z.int() }),
  /** The person is in this page now, so the services take on its viewpoint. With none, the page has gone. */
  z.object({
    type: z.literal('lead'),
    page: z.string().max(64),
    viewpoint: z
      .object({
        machine: MachineId.nullable(),
        workspace: WorkspaceId,
        tabs: z.array(TabId),
        panes: z.array(PaneId),
      })
      .optional(),
  }),
  /** What the screens tell programs that ask about colours and pixels. */
  z.object({
    type: z.literal('appearance'),
    appearance: z
      .object({
        foreground: Colour,
        background: Colour,
        cursor: Colour,
        ansi: z.array(Colour).length(16),
        cell: z.object({ width: z.number().positive(), height: z.number().positive() }),
      })
      .partial(),
  }),
]);
export type UpMessage = z.infer<typeof UpMessage>;

/** What a view shows beside one command. */
export interface CommandMark {
  /** The same as in the history. */
  id: number;
  /** The prompt's row, from the top of the normal screen, so negative in the scrollback. */
  line: number;
  /** The start of the command. */
  label: string;
  by: Actor;
  running: boolean;
  exit_code: number | null;
  duration_ms: number | null;
}

/** A phone's `State` is a `ViewerState`. */
export type DownMessage<State = AppState> =
  /** The whole state. A connection carries it once, and then only patches. */
  | { type: 'state'; state: State }
  | { type: 'patch'; patch: Patch }
  | { type: 'feed'; view: number; event: FeedEvent }
  /** Whether a view that watches has its feed. `refusal` names the limit that kept it from getting one. */
  | { type: 'watching'; view: number; live: boolean; refusal?: string }
  /** All of a view's marks, placed on the screen that the feed's events before this one give. */
  | { type: 'marks'; view: number; marks: CommandMark[] }
  /** The end of a followed transcript. It comes first, and replaces everything. */
  | { type: 'transcript'; pane: PaneId; entries: Entry[]; more: boolean; state: ConversationState }
  | { type: 'entries'; pane: PaneId; changes: EntryChange[] }
  | { type: 'conversation'; pane: PaneId; state: ConversationState }
  | { type: 'commands'; list: number; page: CommandPageChange }
  /** A private shell has printed something while this view was hidden. */
  | { type: 'missed'; view: number }
  /** A program has copied text (OSC 52) while this view was showing. */
  | { type: 'copy'; view: number; text: string }
  /** The stored history is different. With `erased`, some commands have been taken out of it. */
  | { type: 'history'; erased?: boolean }
  | { type: 'refused'; view: number; reason: Refusal };
