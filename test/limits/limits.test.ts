// Holds docs/limits.md to the product: each limit is tried at the page's value, and at one more.
import { expect, test } from 'vitest';
import { PUSHES_PER_MINUTE } from '@main/access/webhook/webhook';
import { KEPT_MS } from '@main/agents/past/kept';
import { SUBAGENTS_KEPT } from '@main/agents/subagents/subagents';
import { MAX_TOOL_INSTANCES } from '@main/api/tool-instances/tool-instances';
import { COPY_LIMITS } from '@main/repository/worktrees/include';
import { HISTORY_ROWS } from '@main/storage/database/history-store';
import { TYPED_COMMAND_BYTES } from '@main/terminal/sharing/sharing';
import { COMMENTS_KEPT } from '@main/work/review/comments';
import { TOLD_COMMANDS } from '@main/workspace/history/persons-commands';
import { PRIVATE_LIMITS } from '@main/workspace/private-shells/private-shells';
import { DISCARD_DAYS } from '@shared/api/landing';
import { COMMENT_LINES } from '@shared/api/review';
import { SUBAGENT_STEPS } from '@shared/api/subagents';
import { RECORDING_SECONDS } from '@shared/api/voice';
import { INBOX_EVENTS, INBOX_EVENTS_FOR_A_PANE, LOG_BYTES, VIEWER_SNAPSHOT_BYTES } from '@shared/limits';
import { PICTURES_KEPT_BYTES } from '@shared/pictures';
import { AGENTS } from './agents';
import { FIELDS } from './fields';
import { FILES } from './files';
import { INSTANCE } from './instance';
import { DOCUMENTED, ROW_COUNT } from './page';
import { PAST } from './past';
import { PROJECTS } from './projects';
import { REVIEW } from './review';

const PROBES = { ...FIELDS, ...INSTANCE, ...AGENTS, ...FILES, ...PAST, ...PROJECTS, ...REVIEW };

/** These are tried in their own features' tests. */
const CONSTANTS = {
  'Private shells': PRIVATE_LIMITS.shells,
  "A shell's log": LOG_BYTES,
  'A command run on another machine': TYPED_COMMAND_BYTES,
  "A viewer's snapshot": VIEWER_SNAPSHOT_BYTES,
  'Commands in the history': HISTORY_ROWS,
  'The pictures of all shells': PICTURES_KEPT_BYTES,
  'Events in the inbox': INBOX_EVENTS,
  'Events of one pane': INBOX_EVENTS_FOR_A_PANE,
  "Days that a closed pane's transcript is kept": KEPT_MS / 86_400_000,
  "Commands of the person's that an agent is told of at once": TOLD_COMMANDS,
  'Subagents listed in a pane': SUBAGENTS_KEPT,
  'Steps of a subagent': SUBAGENT_STEPS,
  'Seconds of a recording': RECORDING_SECONDS,
  'Files copied into a worktree': COPY_LIMITS.files,
  'Days that a discarded worktree is kept': DISCARD_DAYS,
  'Comments on a checkout': COMMENTS_KEPT,
  'Lines in a comment': COMMENT_LINES,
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
