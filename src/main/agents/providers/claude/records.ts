// Claude Code's records: a file for each conversation, in a folder that is named after the one where it was held.
import { basename, join } from 'node:path';
import { z } from 'zod';
import { KIB } from '@shared/limits';
import { headOf, pathsUnder, stringField } from '../../files';
import { withoutNotes } from '../../notes';
import { maybe, Moment, Text } from '../lenient';
import { type Described, describeAll, endOf, entriesIn, HEAD_BYTES, listUnder } from '../record-files';
import type { Keeper, Records } from '../records';
import type { Replay } from '../replay';
import { Calls } from './calls';
import { Assistant, Fields, textIn, ToolUse } from './protocol';
import { stateFiles } from './state-files';

const Line = z.object({
  type: z.string(),
  uuid: z.string(),
  parentUuid: Text,
  timestamp: Moment,
  cwd: Text,
  isSidechain: z.literal(false).optional(),
  isMeta: maybe(z.boolean()),
  isCompactSummary: maybe(z.boolean()),
  isApiErrorMessage: maybe(z.boolean()),
  message: maybe(Assistant.shape.message),
  toolUseResult: Fields.catch({}),
  permissionDecision: maybe(z.object({ decision: z.string() })),
});
type Line = z.infer<typeof Line>;
const Named = z.object({ customTitle: Text, aiTitle: Text });

const RECORD_NAME = /^[\da-f-]{36}\.jsonl$/;
/** A longer folder name is cut to this, and ends in a hash. */
const FOLDER_CHARS = 200;
/** The CLI repeats a conversation's name at the end of its record. */
const NAME_BYTES = 64 * KIB;
/** What the CLI writes in the person's name. */
const NOT_TYPED =
  /^\s*(<(local-command-|system-reminder|task-notification|bash-std|ide_)|\[Request interrupted)/;

export const configFolder = ({ system, env }: Keeper): string =>
  env[stateFiles.variable] || join(system.home, stateFiles.folder);

/** What the person typed, if the line is a message of theirs. */
function typedIn({ type, message, isMeta, isCompactSummary }: Line): string | undefined {
  if (type !== 'user' || !message || isMeta || isCompactSummary) return undefined;
  const parts = (message.content as Fields[]).flatMap((block) => {
    if (block.type === 'image' || block.type === 'document') return `[${block.type}]`;
    return block.type === 'text' && !NOT_TYPED.test(textIn(block.text)) ? textIn(block.text) : [];
  });
  const text = parts.join('\n');
  const tagged = (name: string): string | undefined =>
    new RegExp(`<${name}>([^]*?)</${name}>`).exec(text)?.[1];
  if (text.startsWith('<command-')) return [tagged('command-name'), tagged('command-args')].join(' ').trim();
  return text.startsWith('<bash-input>') ? `!${tagged('bash-input')}` : text || undefined;
}

async function describe(path: string): Promise<Described | undefined> {
  let [cwd, command, firstMessage]: (string | undefined)[] = [];
  let answered = false;
  for await (const entry of entriesIn(path, ['"type":"user"', '"type":"assistant"'], { end: HEAD_BYTES })) {
    const line = Line.safeParse(entry).data;
    const typed = line && typedIn(line);
    cwd ??= line?.cwd;
    answered ||= line?.type === 'assistant';
    // A command such as /model is often all that came before the first real message.
    if (typed?.startsWith('/')) command = typed;
    else firstMessage = typed;
    if (firstMessage !== undefined || answered) break;
  }
  firstMessage ??= answered ? command : undefined;
  if (firstMessage === undefined) return undefined;
  let [given, made]: (string | undefined)[] = [];
  for await (const entry of entriesIn(
    path,
    ['"custom-title"', '"ai-title"'],
    await endOf(path, NAME_BYTES),
  )) {
    const named = Named.safeParse(entry).data;
    given = named?.customTitle ?? given;
    made = named?.aiTitle ?? made;
  }
  return { id: basename(path, '.jsonl'), cwd, name: given ?? made, firstMessage: withoutNotes(firstMessage) };
}

function play(line: Line, calls: Calls, to: Replay): void {
  const { type, message, toolUseResult, permissionDecision } = line;
  if (line.isCompactSummary) return to.notice('Compacted. The agent has a summary of what came before.');
  if (!message) return;
  const blocks = message.content as Fields[];
  if (type === 'user') {
    const tool_result_meta = blocks.map((block) => ({
      id: textIn(block.tool_use_id),
      permission_decision: permissionDecision,
    }));
    return calls.finish({ message, tool_use_result: toolUseResult, tool_result_meta }, false);
  }
  for (const block of blocks) {
    const call = block.type === 'tool_use' && ToolUse.safeParse(block).data;
    if (call) calls.start(call);
    else calls.movedOn();
    if (block.type === 'text') to.say(line.isApiErrorMessage ? 'notice' : 'assistant', textIn(block.text));
    if (block.type === 'thinking') to.say('thinking', textIn(block.thinking));
  }
}

export const records: Records = {
  find(keeper, id) {
    for (const project of pathsUnder(join(configFolder(keeper), 'projects'))) {
      const file = join(project, `${id}.jsonl`);
      const head = headOf(file);
      if (head.includes('"type":"user"')) return { id, cwd: stringField(head, 'cwd'), file };
    }
    return undefined;
  },

  async list(keeper, folder, sinceMs) {
    const name = folder.replaceAll(/[^a-zA-Z0-9]/g, '-').slice(0, FOLDER_CHARS + 1);
    const projects = (await listUnder(join(configFolder(keeper), 'projects'))).filter((path) =>
      name.length > FOLDER_CHARS
        ? basename(path).startsWith(name.slice(0, FOLDER_CHARS))
        : basename(path) === name,
    );
    const files = (await Promise.all(projects.map((path) => listUnder(path)))).flat();
    const paths = files.filter((path) => RECORD_NAME.test(basename(path)));
    // Folders whose names differ only in punctuation share one folder of records.
    return (await describeAll(paths, sinceMs, describe)).filter(({ cwd = folder }) => cwd === folder);
  },

  async replay({ file, cwd = '' }, bytes, to) {
    const range = await endOf(file, bytes);
    to.cut = range.start > 0;
    const calls = new Calls(cwd, to);
    /** How many entries there were after each line, and before each of the person's messages. */
    const after = new Map<string, number>();
    const typedAt: number[] = [];
    for await (const entry of entriesIn(file, ['"uuid":'], range)) {
      const line = Line.safeParse(entry).data;
      if (!line || after.has(line.uuid)) continue;
      to.at(line.timestamp);
      const typed = typedIn(line);
      if (typed !== undefined) {
        // After a rewind, a message follows an earlier line, and what was said in between no longer counts.
        const from = after.get(line.parentUuid ?? '') ?? Infinity;
        while ((typedAt.at(-1) ?? -1) >= from) to.entries.length = typedAt.pop() ?? 0;
        typedAt.push(to.entries.length);
        to.say('user', typed);
      }
      // A damaged line costs only itself.
      try {
        play(line, calls, to);
      } catch (error) {
        if (!(error instanceof z.ZodError)) throw error;
      }
      after.set(line.uuid, to.entries.length);
    }
  },
};
