// Codex's records: files in a folder for each day. A conversation from which a turn was taken back goes on in another
// file, which says how much of the one before it still counts.
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { KIB } from '@shared/limits';
import { headOf, pathsUnder, stringField } from '../../files';
import { withoutNotes } from '../../notes';
import { Arguments, listOf, maybe, Moment, Text } from '../lenient';
import {
  type Described,
  describeAll,
  endOf,
  entriesIn,
  HEAD_BYTES,
  lengthOf,
  listUnder,
} from '../record-files';
import type { Keeper, Listed, Records } from '../records';
import type { Replay } from '../replay';
import { cardOf } from './cards';
import { Item } from './protocol';

const RECORD_NAME =
  /^rollout-.*?-([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?:_([\da-f-]{36}))?\.jsonl(\.zst)?$/;
/** Year, month, day and file. */
const DEPTH = 4;
/** The newest names are at the end of their file, and this holds thousands. */
const NAMES_BYTES = 2048 * KIB;
const SAID = ['"item_completed"', '"user_message"', '"agent_message"'];

const Start = z.object({
  type: z.literal('session_meta'),
  payload: z.object({
    id: z.string(),
    cwd: z.string(),
    /** An object for a subagent's thread. */
    source: z.string().optional(),
    history_base: maybe(z.object({ thread_id: z.string(), end_byte_offset: z.int() })),
  }),
});

const Stored = z.looseObject({
  type: z.string(),
  content: maybe(listOf(z.object({ type: z.string(), text: Text }))),
  summary_text: maybe(listOf(z.string())),
  command: maybe(z.array(z.string())),
  changes: maybe(
    z.record(z.string(), z.object({ type: z.string(), move_path: Text, content: Text, unified_diff: Text })),
  ),
  arguments: Arguments,
});
/** Older records have `message` and no items. */
const Event = z.object({
  type: z.literal('event_msg'),
  timestamp: Moment,
  payload: z.object({ type: z.string(), item: maybe(Stored), message: Text }),
});
type Payload = z.infer<typeof Event>['payload'];
const Name = z.object({ id: z.string(), thread_name: z.string() });

const homeOf = ({ system, env }: Keeper): string => env.CODEX_HOME || join(system.home, '.codex');
const idsOf = (path: string): (string | undefined)[] => RECORD_NAME.exec(basename(path))?.slice(1, 3) ?? [];

function saidIn({ type, item, message }: Payload, by: 'User' | 'Agent'): string | undefined {
  if (type === `${by.toLowerCase()}_message`) return message;
  return item?.type === `${by}Message`
    ? item.content?.map((part) => part.text ?? `[${part.type}]`).join('\n')
    : undefined;
}

async function startOf(path: string): Promise<z.infer<typeof Start>['payload'] | undefined> {
  for await (const entry of entriesIn(path, [''], { end: HEAD_BYTES }))
    return Start.safeParse(entry).data?.payload;
  return undefined;
}

/** A later file of a conversation may have no message yet, and the first file then has the title. */
async function describe(path: string): Promise<Described | undefined> {
  let start: z.infer<typeof Start>['payload'] | undefined;
  for await (const entry of entriesIn(path, ['"session_meta"', ...SAID], { end: HEAD_BYTES })) {
    start ??= Start.safeParse(entry).data?.payload;
    if (!start) return undefined;
    const payload = Event.safeParse(entry).data?.payload;
    const said = idsOf(path)[1] ? '' : payload && saidIn(payload, 'User');
    if (said !== undefined) return { id: start.id, cwd: start.cwd, firstMessage: withoutNotes(said) };
  }
  return undefined;
}

/** A stored item differs from one in the protocol only in its spelling. */
function asItem({ type, command, changes = {}, ...stored }: z.infer<typeof Stored>): Item | undefined {
  return Item.safeParse({
    ...stored,
    type: type.charAt(0).toLowerCase() + type.slice(1),
    command: /^-l?c$/.test(command?.[1] ?? '') ? command?.[2] : command?.join(' '),
    aggregatedOutput: stored.aggregated_output,
    exitCode: stored.exit_code,
    changes: Object.entries(changes).map(([path, change]) => ({
      path,
      kind: change,
      diff: change.unified_diff ?? change.content,
    })),
  }).data;
}

function play(payload: Payload, cwd: string, to: Replay): void {
  to.say('user', saidIn(payload, 'User') ?? '');
  to.say('assistant', saidIn(payload, 'Agent') ?? '');
  to.say('thinking', payload.item?.summary_text?.join('\n\n') ?? '');
  const item = payload.item && asItem(payload.item);
  const card = item && cardOf(item, cwd, true);
  if (card) to.tool(item.id, card);
}

export const records: Records = {
  /** The title of its text interface has only the start of an id. */
  find(keeper, start) {
    const files = pathsUnder(join(homeOf(keeper), 'sessions'), DEPTH).filter((path) =>
      idsOf(path)[0]?.startsWith(start),
    );
    const file = files.toSorted().at(-1);
    const [id] = idsOf(file ?? '');
    return file && id ? { id, cwd: stringField(headOf(file), 'cwd'), file } : undefined;
  },

  folderOf: async ({ file }) => (await startOf(file))?.cwd,

  async list(keeper, folder, sinceMs) {
    const paths = (await listUnder(join(homeOf(keeper), 'sessions'), DEPTH)).filter((path) => idsOf(path)[0]);
    const found = new Map<string, Listed>();
    for (const { cwd, ...file } of await describeAll(paths, sinceMs, describe)) {
      const other = found.get(file.id) ?? file;
      const firstMessage = file.firstMessage || other.firstMessage;
      if (cwd === folder)
        found.set(file.id, {
          id: file.id,
          firstMessage,
          updatedMs: Math.max(file.updatedMs, other.updatedMs),
        });
    }
    const names = join(homeOf(keeper), 'session_index.jsonl');
    for await (const entry of entriesIn(names, ['"thread_name"'], await endOf(names, NAMES_BYTES))) {
      const { id = '', thread_name } = Name.safeParse(entry).data ?? {};
      Object.assign(found.get(id) ?? {}, { name: thread_name });
    }
    return [...found.values()];
  },

  async replay({ file, cwd = '' }, bytes, to) {
    const parts: { path: string; start: number; end: number }[] = [];
    let [path, end, left]: [string | undefined, number, number] = [file, await lengthOf(file), bytes];
    while (path && left > 0 && !parts.some((part) => part.path === path)) {
      const start = Math.max(end - left, 0);
      parts.unshift({ path, start, end });
      left -= end - start;
      const base: { thread_id: string; end_byte_offset: number } | undefined = (await startOf(path))
        ?.history_base;
      to.cut = start > 0 || base !== undefined;
      const others: string[] = base ? await listUnder(resolve(dirname(file), '../../..'), DEPTH) : [];
      path = others.find((other) => idsOf(other).findLast(Boolean) === base?.thread_id);
      end = base?.end_byte_offset ?? 0;
    }
    for (const part of parts) {
      for await (const entry of entriesIn(part.path, SAID, part)) {
        const event = Event.safeParse(entry).data;
        to.at(event?.timestamp);
        if (event) play(event.payload, cwd, to);
      }
    }
  },
};
