// Holds docs/limits.md to the product: each limit is tried at the page's value, and at one more.
import { expect, test } from 'vitest';
import { PUSHES_PER_MINUTE } from '@main/access/webhook/webhook';
import { KEPT_MS } from '@main/agents/past/kept';
import { SHOWN_BYTES, SHOWN_ENTRIES } from '@main/agents/past/past';
import { SUBAGENTS_KEPT } from '@main/agents/subagents/subagents';
import { MAX_TOOL_INSTANCES } from '@main/api/tool-instances/tool-instances';
import { MESSAGE_BYTES } from '@main/machines/tandems/socket';
import { RECORDED_BYTES, UNTRACKED_FILES } from '@main/repository/review/snapshots';
import { COPY_LIMITS } from '@main/repository/worktrees/include';
import { MAX_WORKTREES } from '@main/repository/worktrees/records';
import { HISTORY_ROWS } from '@main/storage/database/history-store';
import { TYPED_COMMAND_BYTES } from '@main/terminal/sharing/sharing';
import { CHECK_MINUTES } from '@main/work/checks/checks';
import { COMMENTS_KEPT } from '@main/work/review/comments';
import { TOLD_COMMANDS } from '@main/workspace/history/persons-commands';
import { PRIVATE_LIMITS } from '@main/workspace/private-shells/private-shells';
import { COMMENT_CHARS, COMMENT_LINES, REVIEWED_FILES } from '@shared/api/review';
import { HITS_FROM_ONE, HITS_IN_ALL } from '@shared/api/search';
import { SUBAGENT_STEPS } from '@shared/api/subagents';
import { RECORDING_SECONDS } from '@shared/api/voice';
import { INBOX_EVENTS, INBOX_EVENTS_FOR_A_PANE, LOG_BYTES, VIEWER_SNAPSHOT_BYTES } from '@shared/limits';
import { PICTURE_BYTES, PICTURE_PIXELS, PICTURES_KEPT_BYTES } from '@shared/pictures';
import { LAYOUT_PANES, WORKTREE_PORTS } from '@shared/project';
import { AGENTS } from './agents';
import { FIELDS } from './fields';
import { FILES } from './files';
import { INSTANCE } from './instance';
import { DOCUMENTED, ROW_COUNT } from './page';

const PROBES = { ...FIELDS, ...INSTANCE, ...AGENTS, ...FILES };

/** These are tried in their own features' tests. */
const CONSTANTS = {
  'A message from one': MESSAGE_BYTES,
  'Private shells': PRIVATE_LIMITS.shells,
  "A shell's log": LOG_BYTES,
  'A command run on another machine': TYPED_COMMAND_BYTES,
  "A viewer's snapshot": VIEWER_SNAPSHOT_BYTES,
  'Commands in the history': HISTORY_ROWS,
  'Hits from one terminal, drawer or conversation': HITS_FROM_ONE,
  'Hits in one search': HITS_IN_ALL,
  'A picture, as it is sent': PICTURE_BYTES,
  'Its pixels': PICTURE_PIXELS,
  'The pictures of all shells': PICTURES_KEPT_BYTES,
  'Events in the inbox': INBOX_EVENTS,
  'Events of one pane': INBOX_EVENTS_FOR_A_PANE,
  'Entries shown of a conversation that began elsewhere': SHOWN_ENTRIES,
  'The part of its record that is read': SHOWN_BYTES,
  "Days that a closed pane's transcript is kept": KEPT_MS / 86_400_000,
  "Commands of the person's that an agent is told of at once": TOLD_COMMANDS,
  'Subagents listed in a pane': SUBAGENTS_KEPT,
  'Steps of a subagent': SUBAGENT_STEPS,
  'Seconds of a recording': RECORDING_SECONDS,
  Worktrees: MAX_WORKTREES,
  'Services in a project': WORKTREE_PORTS,
  'Panes in a layout': LAYOUT_PANES,
  'Patterns in `.worktreeinclude`': COPY_LIMITS.patterns,
  'Files copied into a worktree': COPY_LIMITS.files,
  'Their size': COPY_LIMITS.bytes,
  'Files listed in a review': REVIEWED_FILES,
  'Untracked files in a review': UNTRACKED_FILES,
  'An image that a review shows': RECORDED_BYTES,
  'Comments on a checkout': COMMENTS_KEPT,
  'Characters in a comment': COMMENT_CHARS,
  'Lines in a comment': COMMENT_LINES,
  'Minutes that a check runs': CHECK_MINUTES,
  'Tool instances': MAX_TOOL_INSTANCES,
  'Webhook pushes in a minute': PUSHES_PER_MINUTE,
};

test("every row of the page is either tried here or has its constant's value", () => {
  expect(DOCUMENTED).toHaveLength(ROW_COUNT);
  expect(DOCUMENTED.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(PROBES)));
  const others = DOCUMENTED.filter(({ name }) => !(name in PROBES));
  expect(Object.fromEntries(others.map(({ name, value }) => [name, value]))).toEqual(CONSTANTS);
});

test.for(DOCUMENTED.filter(({ name }) => name in PROBES))(
  '$name: $value fits, and one more does not',
  async ({ name, value, past }) => {
    const attempt = await PROBES[name]!();
    expect(await attempt(value)).toBe(true);
    expect(await attempt(value + 1)).toBe(/^\d+$/.test(past) ? Number(past) : false);
  },
);
