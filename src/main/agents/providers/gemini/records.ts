// Gemini CLI's records: a file for each conversation, in a folder for each project. A later line with a message's id
// replaces the earlier one.
import { join } from 'node:path';
import { z } from 'zod';
import { KIB } from '@shared/limits';
import type { ToolCall } from '@shared/transcript';
import { type Card, tandemTool } from '../../cards/tandem-tools';
import { editOf } from '../../cards/unified-diff';
import { asJson } from '../../cards/wording';
import { headOf, pathsUnder, stringField } from '../../files';
import { withoutNotes } from '../../notes';
import { Arguments, listOf, maybe, Moment, Text } from '../lenient';
import { type Described, describeAll, endOf, entriesIn, HEAD_BYTES, listUnder } from '../record-files';
import type { Keeper, Records } from '../records';
import { linkedHomeIn } from './linked-home';

/** Every conversation opens with a message that Gemini writes in the user's name. */
const USER_MESSAGE = /"type":\s*"user",\s*"content":(?!\[\{"text":"<session_context>)/;
/** A conversation's file is named with this much of its id. */
const SHORT_ID_CHARS = 8;
/** Its summary is written when it has ended. */
const SUMMARY_BYTES = 16 * KIB;
const STATUSES = new Map<string, ToolCall['status']>([
  ['success', 'done'],
  ['error', 'failed'],
]);

const Call = z.object({
  id: z.string(),
  name: z.string(),
  args: Arguments,
  status: z.string(),
  result: maybe(
    listOf(z.object({ functionResponse: z.object({ response: z.object({ output: Text, error: Text }) }) })),
  ),
  resultDisplay: maybe(z.object({ fileDiff: z.string(), filePath: z.string() })),
});
const Message = z.object({
  id: z.string(),
  type: z.enum(['user', 'gemini']),
  timestamp: Moment,
  content: z
    .union([
      z.string(),
      listOf(z.object({ text: z.string() })).transform((parts) => parts.map(({ text }) => text).join('')),
    ])
    .transform((text) => (text.startsWith('<session_context>') ? '' : text)),
  thoughts: maybe(listOf(z.object({ description: z.string() }))),
  toolCalls: maybe(listOf(Call)),
});
const Start = z.object({ sessionId: z.string(), kind: z.literal('main').optional() });
const Summary = z.object({ $set: z.object({ summary: z.string() }) });
const Rewind = z.object({ $rewindTo: z.string() });

export function userHome({ system, dataFolder, env }: Keeper): string {
  const chosen = env.GEMINI_CLI_HOME;
  return chosen && chosen !== linkedHomeIn(dataFolder) ? chosen : system.home;
}

const projectsOf = (keeper: Keeper): string => join(userHome(keeper), '.gemini', 'tmp');
const rootOf = (project: string): string => headOf(join(project, '.project_root')).trim();

async function describe(path: string): Promise<Described | undefined> {
  let [id, firstMessage, name]: (string | undefined)[] = [];
  for await (const entry of entriesIn(path, ['"sessionId"', '"user"'], { end: HEAD_BYTES })) {
    id ??= Start.safeParse(entry).data?.sessionId;
    const message = Message.safeParse(entry).data;
    if (message?.type === 'user') firstMessage = message.content;
    if (!id || firstMessage) break;
  }
  if (!id || !firstMessage) return undefined;
  for await (const entry of entriesIn(path, ['"summary"'], await endOf(path, SUMMARY_BYTES)))
    name = Summary.safeParse(entry).data?.$set.summary ?? name;
  return { id, name, firstMessage: withoutNotes(firstMessage) };
}

function cardOf(
  { name, args, status: state, result, resultDisplay }: z.infer<typeof Call>,
  cwd: string,
): Card {
  const { error, output: said = error } = result?.[0]?.functionResponse.response ?? {};
  const output = said?.replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, '');
  const status = STATUSES.get(state) ?? 'interrupted';
  const own = name.startsWith('mcp_tandem_') && tandemTool(name.slice('mcp_tandem_'.length), args, output);
  if (own) return { name, status, ...own };
  const edit = resultDisplay && editOf(resultDisplay.filePath, resultDisplay.fileDiff, cwd);
  if (edit) return { name, status, ...edit };
  const { command } = args;
  if (typeof command !== 'string') return { name, title: name, status, input: asJson(args), output };
  return {
    name,
    kind: 'command',
    title: command,
    command,
    status: status === 'done' ? 'unknown' : status,
    output,
  };
}

export const records: Records = {
  find(keeper, id) {
    const isIt = (path: string): boolean => {
      const head = path.includes(`-${id.slice(0, SHORT_ID_CHARS)}.json`) ? headOf(path) : '';
      return stringField(head, 'sessionId') === id && USER_MESSAGE.test(head);
    };
    for (const project of pathsUnder(projectsOf(keeper))) {
      const file = pathsUnder(join(project, 'chats')).findLast(isIt);
      if (file) return { id, cwd: rootOf(project) || undefined, file };
    }
    return undefined;
  },

  async list(keeper, folder, sinceMs) {
    const project = (await listUnder(projectsOf(keeper))).find((path) => rootOf(path) === folder);
    const paths = project ? await listUnder(join(project, 'chats')) : [];
    return describeAll(
      paths.filter((path) => path.endsWith('.jsonl')),
      sinceMs,
      describe,
    );
  },

  async replay({ file, cwd = '' }, bytes, to) {
    const range = await endOf(file, bytes);
    to.cut = range.start > 0;
    const messages = new Map<string, z.infer<typeof Message>>();
    for await (const entry of entriesIn(file, ['"id"', '"$rewindTo"'], range)) {
      const message = Message.safeParse(entry).data;
      if (message) messages.set(message.id, message);
      const from = message ? undefined : Rewind.safeParse(entry).data?.$rewindTo;
      const ids = from ? [...messages.keys()] : [];
      for (const id of ids.slice(Math.max(ids.indexOf(from ?? ''), 0))) messages.delete(id);
    }
    let last = '';
    for (const { type, timestamp, content, thoughts = [], toolCalls = [] } of messages.values()) {
      // It takes a failed message back from its model, but not from its record, where a retry then stands again.
      if (type === 'user' && content === last) continue;
      last = type === 'user' ? content : '';
      to.at(timestamp);
      to.say('thinking', thoughts.map(({ description }) => description).join('\n\n'));
      to.say(type === 'user' ? type : 'assistant', content);
      for (const call of toolCalls) to.tool(call.id, cardOf(call, cwd));
    }
  },
};
