// Claude Code's state, from the file that it keeps for each of its processes. That file says only "idle" however a
// turn ended, and only "waiting" whatever is asked, so the rest comes from the end of the conversation.
import { z } from 'zod';
import { parseJson } from '@shared/json';
import { ANY_NAME, type CliState, type StateFiles } from '../text-interface';
import { cardOf } from './cards';
import { Assistant, Fields, textIn, ToolUse } from './protocol';

const Process = z.object({
  sessionId: z.uuid(),
  cwd: z.string().catch(''),
  status: z.string(),
  waitingFor: z.string().optional(),
  /** Absent until the first message since it started, or moved to another conversation. */
  promptedAt: z.number().optional(),
});
type Process = z.infer<typeof Process>;

const Entry = z.object({
  type: z.enum(['user', 'assistant']),
  uuid: z.string(),
  message: Assistant.shape.message,
  isSidechain: z.literal(false).optional(),
  isMeta: z.literal(false).optional(),
  isApiErrorMessage: z.boolean().optional(),
});
type Entry = z.infer<typeof Entry>;

/** A menu that the person opened, such as that of `/model`. */
const OWN_MENU = 'dialog open';
const QUESTION = 'input needed';

/** The first line of a file's end may be cut, and is then passed over. */
function entriesIn(conversation: string): Entry[] {
  return conversation
    .split('\n')
    .filter((line) => /"type":"(user|assistant)"/.test(line))
    .flatMap((line) => Entry.safeParse(parseJson(line)).data ?? []);
}

/** Nothing if several calls are open, or a subagent is the one that asks, since the files do not say which it is. */
function askedIn(entries: Entry[], { cwd }: Process): string | undefined {
  const blocks = entries.flatMap(({ message }): Fields[] => message.content);
  const answered = new Set(blocks.map((block) => block.tool_use_id));
  const [call, another] = blocks.flatMap((block) =>
    block.type === 'tool_use' && !answered.has(block.id) ? (ToolUse.safeParse(block).data ?? []) : [],
  );
  if (!call || another) return undefined;
  const question = z.array(Fields).safeParse(call.input.questions).data?.[0]?.question;
  if (call.name === 'AskUserQuestion') return textIn(question) || undefined;
  const { kind, title } = cardOf(call, cwd);
  return kind === 'delegate' ? undefined : `Approve: ${title}`;
}

/** A turn that the person stopped ends with an entry of theirs. */
function outcomeIn(entries: Entry[]): CliState {
  const last = entries.at(-1);
  if (last?.type === 'user') return { state: 'idle' };
  if (!last?.isApiErrorMessage) return { state: 'done', turn: last?.uuid };
  const message = last.message.content.map((block: Fields) => textIn(block.text)).join(' ');
  return { state: 'error', turn: last.uuid, message };
}

async function stateOf(
  process: Process,
  settled: boolean,
  entries: () => Promise<Entry[]>,
): Promise<CliState | undefined> {
  switch (process.status) {
    // With `shell`, its turn goes on when a background command ends.
    case 'busy':
    case 'shell':
      return { state: 'working' };
    case 'waiting': {
      if (process.waitingFor === OWN_MENU) return undefined;
      const kind = process.waitingFor === QUESTION ? 'question' : 'permission';
      return { state: 'blocked', kind, message: askedIn(await entries(), process) };
    }
    case 'idle':
      if (process.promptedAt === undefined) return { state: 'idle' };
      return settled ? outcomeIn(await entries()) : undefined;
    default:
      return undefined;
  }
}

export const stateFiles: StateFiles = {
  variable: 'CLAUDE_CONFIG_DIR',
  folder: '.claude',
  stateOf: (pid) => ['sessions', `${pid}.json`],
  openingQuestion: /enter to confirm.*$/i,

  async read(text, settled, tail) {
    const process = Process.safeParse(parseJson(text)).data;
    if (!process) return undefined;
    const { sessionId: conversation } = process;
    const entries = async (): Promise<Entry[]> =>
      entriesIn(await tail(['projects', ANY_NAME, `${conversation}.jsonl`]));
    const state = await stateOf(process, settled, entries);
    return state && { ...state, conversation };
  },
};
