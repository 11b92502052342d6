// Copilot CLI's records: a folder for each conversation, with a file of its events.
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import type { Card } from '../../cards/tandem-tools';
import { editOf } from '../../cards/unified-diff';
import { headOf, stringField } from '../../files';
import { withoutNotes } from '../../notes';
import { cardOf } from '../acp/cards';
import type { Call } from '../acp/protocol';
import { Arguments, maybe, Moment, Text } from '../lenient';
import { type Described, describeAll, endOf, entriesIn, HEAD_BYTES, listUnder } from '../record-files';
import type { Keeper, Records } from '../records';
import { dialect } from './dialect';

const EVENTS = 'events.jsonl';
const SAID = { 'user.message': 'user', 'assistant.message': 'assistant', 'session.error': 'notice' } as const;

const Event = z.object({
  type: z.string(),
  timestamp: Moment,
  /** A subagent's events are among the others. */
  agentId: z.undefined().optional(),
  data: z.object({
    parentToolCallId: z.undefined().optional(),
    context: maybe(z.object({ cwd: z.string() })),
    content: Text,
    message: Text,
    toolCallId: Text,
    toolName: Text,
    arguments: Arguments,
    success: maybe(z.boolean()),
    result: maybe(z.object({ content: Text, detailedContent: Text })),
    error: maybe(z.object({ message: z.string() })),
  }),
});
type Data = z.infer<typeof Event>['data'];

const folderOf = ({ system, env }: Keeper): string =>
  join(env.COPILOT_HOME || join(system.home, '.copilot'), 'session-state');

async function describe(path: string): Promise<Described | undefined> {
  let cwd: string | undefined;
  for await (const entry of entriesIn(path, ['"session.start"', '"user.message"'], { end: HEAD_BYTES })) {
    const { type, data } = Event.safeParse(entry).data ?? {};
    cwd ??= data?.context?.cwd;
    if (type === 'user.message')
      return { id: basename(dirname(path)), cwd, firstMessage: withoutNotes(data?.content ?? '') };
  }
  return undefined;
}

function callCard(
  { toolName: name = '', arguments: rawInput }: Data,
  end: Data | undefined,
  cwd: string,
): Card {
  const status = end && (end.success ? 'completed' : 'failed');
  const kind = /^(bash|powershell)$/.test(name) ? 'execute' : undefined;
  const call: Call = {
    toolCallId: '',
    name,
    kind,
    status,
    rawInput,
    output: end?.result?.content ?? end?.error?.message,
  };
  const edit =
    typeof rawInput.path === 'string' &&
    /^(create|edit)$/.test(name) &&
    editOf(rawInput.path, end?.result?.detailedContent, cwd);
  return { ...cardOf(call, dialect), ...edit };
}

export const records: Records = {
  find(keeper, id) {
    const file = join(folderOf(keeper), id, EVENTS);
    const head = headOf(file);
    return head.includes('"type":"user.message"') ? { id, cwd: stringField(head, 'cwd'), file } : undefined;
  },

  async list(keeper, folder, sinceMs) {
    const paths = (await listUnder(folderOf(keeper))).map((path) => join(path, EVENTS));
    return (await describeAll(paths, sinceMs, describe)).filter(({ cwd }) => cwd === folder);
  },

  async replay({ file, cwd = '' }, bytes, to) {
    const range = await endOf(file, bytes);
    to.cut = range.start > 0;
    const started = new Map<string, Data>();
    for await (const entry of entriesIn(file, [...Object.keys(SAID), '"tool.execution_'], range)) {
      const { type = '', timestamp, data } = Event.safeParse(entry).data ?? {};
      if (!data) continue;
      to.at(timestamp);
      const { toolCallId: id = '' } = data;
      if (Object.hasOwn(SAID, type))
        to.say(SAID[type as keyof typeof SAID], data.content ?? data.message ?? '');
      if (type === 'tool.execution_start') started.set(id, data);
      const start = started.get(id);
      if (start) to.tool(id, callCard(start, type === 'tool.execution_complete' ? data : undefined, cwd));
    }
  },
};
