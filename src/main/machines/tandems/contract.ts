// What another machine may send. All of it passes through these before anything here reads it, and the compiler
// holds them to the types that pages draw.
import { z } from 'zod';
import { Actor } from '@shared/actor';
import { Approval } from '@shared/api/approvals';
import { Consent } from '@shared/api/connections';
import { Cells } from '@shared/api/declare';
import { Device } from '@shared/api/devices';
import { ExtensionSummary } from '@shared/api/extensions';
import { InboxEvent } from '@shared/api/inbox';
import { JobSummary } from '@shared/api/jobs';
import { PaneStatus, PaneView } from '@shared/api/panes';
import { SettingsAnswer } from '@shared/api/settings';
import { Refusal } from '@shared/api/shells';
import { SubagentSummary } from '@shared/api/subagents';
import { ToolInstance } from '@shared/api/tool-instances';
import { Delivery } from '@shared/api/webhook';
import { ChangeCounts, Discarded, Worktree, WorktreeSummary } from '@shared/api/worktrees';
import { DeviceId, PaneId, ShellId, TabId, WorkspaceId } from '@shared/ids';
import { type Layout, panesIn } from '@shared/layout';
import { INBOX_EVENTS, MAX_PANES, MAX_WORKSPACES } from '@shared/limits';
import type { StreamMessage } from '@shared/link';
import type { Patch } from '@shared/patch';
import type { AppState } from '@shared/state';
import { ConversationState, Entry, ToolCall } from '@shared/transcript';

const [text, flag, whole] = [z.string(), z.boolean(), z.int()];
const [maybeText, maybeWhole] = [text.nullable(), whole.nullable()];
const share = z.number().min(0).max(1);
/** More of anything than a Tandem ever has, and few enough to draw. */
const some = <Item extends z.ZodType>(item: Item, most = 1000): z.ZodArray<Item> => z.array(item).max(most);

const Shell = z.object({
  id: ShellId,
  generation: whole,
  program: text,
  standIn: maybeText,
  connection: text,
  exitCode: maybeWhole,
  connecting: flag,
  disconnected: maybeText,
  leased: flag,
  takenOver: flag,
  agentJoined: flag,
  guards: some(z.enum(['publish', 'github'])),
});

const Sharing = z.object({
  secret: z.object({ prompt: whole, text, program: text, command: maybeText, sudo: flag }).nullable(),
  checkingSecret: flag,
  endingSudo: flag,
  unintegrated: maybeText,
  agentKeptWaiting: z.enum(['draft', 'take_over']).nullable(),
});

const Pane = z.object({
  id: PaneId,
  reopenings: whole,
  view: PaneView,
  title: text,
  named: flag,
  running: maybeText,
  newOutput: flag,
  cwd: text,
  connection: text,
  durable: flag,
  branch: maybeText,
  missingFolder: maybeText,
  unstarted: flag,
  offer: maybeText,
  drawerOffer: maybeText,
  dormant: flag,
  provider: maybeText,
  typedAgent: z.object({ id: text, resumable: flag }).nullable(),
  worktree: Worktree.nullable(),
  waiting: flag,
  listening: some(whole, 65_535),
  status: PaneStatus,
  statusSinceMs: z.number(),
  statusMessage: maybeText,
  finished: z.enum(['done', 'failed']).nullable(),
  words: maybeText,
  unread: flag,
  interrupted: flag,
  changes: ChangeCounts.nullable(),
  approvals: some(Approval),
  jobs: some(JobSummary),
  subagents: some(SubagentSummary),
  statuses: some(text),
  openedBy: PaneId.nullable(),
  teammateIn: WorkspaceId.nullable(),
  manager: z.enum(['active', 'suspended']).nullable(),
  readers: some(z.object({ pane: PaneId, now: flag })),
  private: flag,
  drawerOpen: flag,
  drawerRatio: share,
  shell: Shell.nullable(),
  sharedShell: Shell.nullable(),
  sharing: Sharing.nullable(),
});

const Splits: z.ZodType<Layout> = z.lazy(() =>
  z.union([
    z.object({ pane: PaneId }),
    z.object({ axis: z.enum(['row', 'column']), ratio: share, first: Splits, second: Splits }),
  ]),
);

const Workspace = z.object({
  id: WorkspaceId,
  name: text,
  folder: text,
  tabs: some(z.object({ id: TabId, title: maybeText, layout: Splits, focused: PaneId, zoomed: flag })),
  activeTab: TabId.nullable(),
  teamwork: flag,
});

/** It leaves out what is this machine's to decide: a page loads no code from there, and shows no machine of theirs. */
export const State = z
  .object({
    os: z.enum(['linux', 'macos', 'windows']),
    home: text,
    workspaces: some(Workspace, MAX_WORKSPACES).refine((all) => all.flatMap(panesIn).length <= MAX_PANES),
    activeWorkspace: WorkspaceId,
    leader: maybeText,
    panes: z.record(PaneId, Pane).refine((all) => Object.keys(all).length <= MAX_PANES),
    worktrees: some(WorktreeSummary),
    discarded: some(Discarded),
    projectOffers: some(WorkspaceId),
    devices: some(Device),
    watchers: z.record(PaneId, some(DeviceId)),
    consents: some(Consent),
    toolInstances: some(ToolInstance),
    extensions: some(ExtensionSummary.transform((extension) => ({ ...extension, has_client: false }))),
    notices: some(z.object({ id: text, level: z.enum(['info', 'warning']), text })),
    inbox: some(InboxEvent, INBOX_EVENTS + MAX_PANES * 50),
    quitting: flag,
    webhook: Delivery.nullable(),
    settings: SettingsAnswer,
  })
  .transform((state): AppState => ({ ...state, machines: [], activeMachine: null, welcomed: true }));

const [view, offset] = [whole, whole.min(0)];
const data = z.custom<Uint8Array>((bytes) => bytes instanceof Uint8Array);
const size = { rows: Cells, cols: Cells };

const FeedEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('snapshot'),
    offset,
    next_offset: offset,
    data,
    pending: offset.optional(),
    ...size,
  }),
  z.object({ type: z.literal('append'), offset, data }),
  z.object({ type: z.literal('size'), ...size }),
  z.object({ type: z.literal('reset'), reason: z.enum(['gap', 'offset', 'behind', 'gone', 'hidden']) }),
  z.object({ type: z.literal('exit'), exit_code: whole }),
]);

const Mark = z.object({
  id: whole,
  line: whole,
  label: text,
  by: Actor,
  running: flag,
  exit_code: maybeWhole,
  duration_ms: z.number().nullable(),
});

const Command = z.object({
  id: whole,
  command: text,
  output: text,
  truncated: flag,
  status: ToolCall.shape.status,
  exit_code: whole.optional(),
  duration_ms: z.number().optional(),
});

const CommandPage = z.object({
  commands: some(z.union([Command, whole])),
  earlier: whole.optional(),
  later: whole.optional(),
  newest: Command.pick({ id: true, status: true }).optional(),
});

export const Refused = z.object({ error: text });
export const ErrorStatus = z.literal([400, 401, 403, 404, 409, 413, 429, 500]);

/** A state and a patch are checked once they are applied, and an answer against its operation. */
export const Message = z.discriminatedUnion('type', [
  z.object({ type: z.literal('open'), stream: text, record: text, received: offset, version: text }),
  z.object({ type: z.literal('pulse'), received: offset }),
  z.object({
    type: z.literal('answer'),
    id: whole,
    answer: z.union([Refused.extend({ status: ErrorStatus }), z.object({ result: z.unknown() })]),
  }),
  z.object({ type: z.literal('state'), state: z.unknown() }),
  z.object({ type: z.literal('patch'), patch: z.custom<Patch>() }),
  z.object({ type: z.literal('feed'), view, event: FeedEvent }),
  z.object({ type: z.literal('marks'), view, marks: z.array(Mark) }),
  z.object({ type: z.literal('missed'), view }),
  z.object({ type: z.literal('copy'), view, text }),
  z.object({ type: z.literal('refused'), view, reason: Refusal }),
  z.object({
    type: z.literal('transcript'),
    pane: PaneId,
    entries: z.array(Entry),
    more: flag,
    state: ConversationState,
  }),
  z.object({
    type: z.literal('entries'),
    pane: PaneId,
    changes: z.array(z.union([z.object({ entry: Entry }), z.object({ id: whole, append: text })])),
  }),
  z.object({ type: z.literal('conversation'), pane: PaneId, state: ConversationState }),
  z.object({ type: z.literal('commands'), list: whole, page: CommandPage }),
  z.object({ type: z.literal('history'), erased: flag.optional() }),
]) satisfies z.ZodType<StreamMessage>;

/** Its instance.json. A release that has no `contract` is older than any that has. */
export const Address = z.object({
  url: z.url({ protocol: /^http$/ }),
  key: text.regex(/^[!-~]+$/),
  pid: whole,
  contract: whole.default(0),
});
export type Address = z.infer<typeof Address>;
