// OpenCode's records, which are in one SQLite database. A conversation has messages, and a message has parts.
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { z } from 'zod';
import { parseJson } from '@shared/json';
import { errorCode, unlessRefused } from '@system/errors';
import { Pacer } from '@system/pacer';
import type { Card } from '../../cards/tandem-tools';
import { editOf } from '../../cards/unified-diff';
import { withoutNotes } from '../../notes';
import { cardOf } from '../acp/cards';
import { Arguments, maybe, Text } from '../lenient';
import { FIRST_MESSAGE_CHARS } from '../record-files';
import type { Keeper, Listed, Records } from '../records';
import { dialect } from './dialect';

/** Its title until a model has made one. */
const UNTITLED = /^New session - /;
const KINDS = new Map([
  ['bash', 'execute'],
  ['read', 'read'],
  ['grep', 'search'],
  ['glob', 'search'],
  ['webfetch', 'fetch'],
]);
const STATUSES = new Map([
  ['completed', 'completed'],
  ['error', 'failed'],
]);

const Part = z.object({
  type: z.string(),
  text: Text,
  synthetic: z.literal(false).optional(),
  tool: Text,
  state: maybe(
    z.object({
      status: z.string(),
      title: Text,
      input: Arguments,
      output: Text,
      error: Text,
      metadata: Arguments,
    }),
  ),
});
type Part = z.infer<typeof Part>;

const FIRST_MESSAGE = `
  SELECT substr(part.data ->> 'text', 1, ${FIRST_MESSAGE_CHARS}) FROM part
  WHERE message_id = (SELECT id FROM message WHERE session_id = ? ORDER BY time_created, id LIMIT 1)
    AND part.data ->> 'type' = 'text' ORDER BY id LIMIT 1`;

function databaseOf({ system, env }: Keeper): string {
  const name = env.OPENCODE_DB || 'opencode.db';
  return isAbsolute(name)
    ? name
    : join(env.XDG_DATA_HOME || join(system.home, '.local', 'share'), 'opencode', name);
}

/** Nothing if there is no such file. With no timeout, since waiting for a lock would hold up every shell. */
const open = (file: string): Sqlite.Database | undefined =>
  existsSync(file) ? unlessRefused(() => new Sqlite(file, { readonly: true, timeout: 0 })) : undefined;

/** A database that is damaged, or of another version, gives what was read before that showed. */
async function reading(
  file: string,
  work: (database: Sqlite.Database, pacer: Pacer) => Promise<void>,
): Promise<void> {
  const database = open(file);
  try {
    if (database) await work(database, new Pacer());
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
  } finally {
    database?.close();
  }
}

function callCard({ tool: name = '', state }: Part, cwd: string): Card {
  const { status = '', title, input = {}, error, output = error, metadata = {} } = state ?? {};
  const call = {
    toolCallId: '',
    name,
    firstTitle: name,
    title: title || undefined,
    kind: KINDS.get(name),
    output,
  };
  const card = cardOf(
    { ...call, status: STATUSES.get(status), rawInput: input, rawOutput: { output, metadata } },
    dialect,
  );
  const { filePath } = input;
  return { ...card, ...(typeof filePath === 'string' && editOf(filePath, Text.parse(metadata.diff), cwd)) };
}

export const records: Records = {
  find(keeper, id) {
    const file = databaseOf(keeper);
    const database = open(file);
    const cwd = unlessRefused(() =>
      database?.prepare('SELECT directory FROM session WHERE id = ?').pluck().get(id),
    );
    database?.close();
    return typeof cwd === 'string' ? { id, cwd, file } : undefined;
  },

  async list(keeper, folder, sinceMs) {
    const found: Listed[] = [];
    await reading(databaseOf(keeper), async (database, pacer) => {
      const sql = `SELECT id, title, time_updated AS updatedMs FROM session
        WHERE directory = ? AND time_updated >= ? AND parent_id IS NULL AND time_archived IS NULL`;
      const first = database.prepare(FIRST_MESSAGE).pluck();
      const rows = database
        .prepare<unknown[], { id: string; title: string; updatedMs: number }>(sql)
        .all(folder, sinceMs);
      for (const { id, title, updatedMs } of rows) {
        const text = unlessRefused(() => first.get(id));
        const name = UNTITLED.test(title) ? undefined : title;
        if (typeof text === 'string') found.push({ id, name, firstMessage: withoutNotes(text), updatedMs });
        if (pacer.due) await pacer.giveWay();
      }
    });
    return found;
  },

  async replay({ id, file, cwd = '' }, bytes, to) {
    const parts: { id: string; ms: number; role: string | null; data: string }[] = [];
    await reading(file, async (database, pacer) => {
      const sql = 'SELECT id FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC';
      const partsOf = database.prepare<[string], (typeof parts)[number]>(
        `SELECT part.id, part.time_created AS ms, message.data ->> 'role' AS role, part.data
         FROM part JOIN message ON message.id = message_id WHERE message_id = ? ORDER BY part.id DESC`,
      );
      let left = bytes;
      for (const message of database.prepare<[string], string>(sql).pluck().all(id)) {
        to.cut = left <= 0;
        if (to.cut) break;
        for (const part of unlessRefused(() => partsOf.all(message)) ?? []) {
          parts.push(part);
          left -= part.data.length;
        }
        if (pacer.due) await pacer.giveWay();
      }
    });
    const pacer = new Pacer();
    for (const { id: key, ms, role, data } of parts.toReversed()) {
      const part = Part.safeParse(parseJson(data)).data;
      to.at(ms);
      if (part?.type === 'text') to.say(role === 'user' ? role : 'assistant', part.text ?? '');
      if (part?.type === 'reasoning') to.say('thinking', part.text ?? '');
      if (part?.type === 'tool') to.tool(key, callCard(part, cwd));
      if (pacer.due) await pacer.giveWay();
    }
  },
};
