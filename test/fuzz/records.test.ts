// Each provider's records of past conversations, with damaged entries.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { INTEGRATIONS } from '@main/agents/providers';
import type { Keeper } from '@main/agents/providers/records';
import { Replay } from '@main/agents/providers/replay';
import { MIB } from '@shared/limits';
import { Entry } from '@shared/transcript';
import {
  claudeEntries,
  claudeFile,
  codexEntries,
  codexFile,
  lines,
  writeRecord,
} from '../support/agents/records';
import { fuzz } from '../support/fuzz';
import { scratchFolder } from '../support/system/scratch';
import { claudeLines } from './provider-lines';
import { damaged } from './values';

const ID = '01234567-0123-4123-8123-0123456789ab';
const CWD = '/shop';
const timestamp = '2026-01-01T10:00:00Z';
const PATCH = '@@ -1 +1 @@\n-a\n+b';

const Listed = z.array(
  z.object({ id: z.string(), name: z.string().optional(), firstMessage: z.string(), updatedMs: z.int() }),
);
const Entries = z.array(Entry.omit({ id: true }));

interface Format {
  /** What makes the record one of a conversation. It is not damaged. */
  opening: object[];
  entries: unknown[];
  write: (home: string, entries: any[]) => void;
}

const item = (fields: object) => ({
  type: 'event_msg',
  timestamp,
  payload: { type: 'item_completed', item: { id: 'item', status: 'completed', ...fields } },
});
const geminiCall = (name: string, fields: object) => ({
  id: name,
  type: 'gemini',
  timestamp,
  content: [{ text: 'An answer' }],
  thoughts: [{ description: 'A thought' }],
  toolCalls: [
    {
      id: name,
      name,
      args: { command: 'true' },
      status: 'success',
      result: [{ functionResponse: { response: { output: 'state: done, exit_code: 0' } } }],
      ...fields,
    },
  ],
});
const copilotCall = (toolName: string) => [
  {
    type: 'tool.execution_start',
    timestamp,
    data: { toolCallId: toolName, toolName, arguments: { command: 'true', path: 'a' } },
  },
  {
    type: 'tool.execution_complete',
    data: {
      toolCallId: toolName,
      success: true,
      result: { content: 'Done <exited with exit code 1>', detailedContent: PATCH },
    },
  },
];
const opencodeCall = (tool: string) => ({
  type: 'tool',
  tool,
  state: {
    status: 'completed',
    title: 'A call',
    input: { command: 'true', filePath: 'a' },
    output: 'Done',
    metadata: { exit: 1, diff: PATCH },
  },
});

const FORMATS: Record<keyof typeof INTEGRATIONS, Format> = {
  claude: {
    opening: claudeEntries(CWD, 'A question'),
    entries: [
      ...claudeLines('/missing').map((run) =>
        [run]
          .flat()
          .map((line: any) => ({ ...line, timestamp, parentUuid: '1', toolUseResult: line.tool_use_result })),
      ),
      { type: 'custom-title', customTitle: 'A name' },
      { type: 'user', parentUuid: '0', message: { content: '<command-name>/model</command-name>' } },
    ],
    write: (home, entries) =>
      writeRecord(
        claudeFile(home, CWD, ID),
        lines(entries.map((entry, at) => ({ uuid: String(at), ...entry }))),
      ),
  },
  codex: {
    opening: codexEntries(CWD, ID, 'A question'),
    entries: [
      item({ type: 'AgentMessage', content: [{ type: 'Text', text: 'An answer' }] }),
      item({ type: 'Reasoning', summary_text: ['A thought'] }),
      item({
        type: 'CommandExecution',
        command: ['bash', '-lc', 'true'],
        aggregated_output: 'Done',
        exit_code: 1,
      }),
      item({
        type: 'FileChange',
        changes: {
          a: { type: 'update', move_path: 'b', unified_diff: PATCH },
          c: { type: 'add', content: 'c' },
        },
      }),
      item({
        type: 'McpToolCall',
        server: 'tandem',
        tool: 'run',
        arguments: { command: 'true' },
        result: { content: [{ type: 'text', text: 'state: done' }] },
      }),
      item({ type: 'WebSearch', query: 'words' }),
      { type: 'event_msg', payload: { type: 'agent_message', message: 'An answer' } },
    ],
    write: (home, entries) => writeRecord(codexFile(home, ID), lines(entries)),
  },
  gemini: {
    opening: [{ sessionId: ID }, { id: 'first', type: 'user', content: 'A question' }],
    entries: [
      geminiCall('run_shell_command', {}),
      geminiCall('mcp_tandem_run', {}),
      geminiCall('replace', { resultDisplay: { fileDiff: PATCH, filePath: 'a' } }),
      { $rewindTo: 'replace' },
      { $set: { summary: 'A name' } },
    ],
    write(home, entries) {
      writeRecord(join(home, '.gemini/tmp/shop/.project_root'), CWD);
      writeRecord(join(home, `.gemini/tmp/shop/chats/session-${ID.slice(0, 8)}.jsonl`), lines(entries));
    },
  },
  copilot: {
    opening: [
      { type: 'session.start', data: { context: { cwd: CWD } } },
      { type: 'user.message', data: { content: 'A question' } },
    ],
    entries: [
      ...['bash', 'edit', 'tandem-run'].map(copilotCall),
      { type: 'assistant.message', timestamp, data: { content: 'An answer' } },
      { type: 'session.error', data: { message: 'It failed' } },
    ],
    write: (home, entries) =>
      writeRecord(join(home, '.copilot/session-state', ID, 'events.jsonl'), lines(entries)),
  },
  opencode: {
    opening: [{ type: 'text', text: 'A question' }],
    entries: [
      ...['bash', 'edit', 'read', 'tandem_run'].map(opencodeCall),
      { type: 'reasoning', text: 'A thought' },
    ],
    write(home, entries) {
      const database = new Sqlite(':memory:');
      database.exec(`
        CREATE TABLE session AS SELECT '${ID}' id, 'A name' title, '${CWD}' directory, 1 time_updated, NULL parent_id, NULL time_archived;
        CREATE TABLE message AS SELECT 'one' id, '${ID}' session_id, 1 time_created, '{"role":"user"}' data;
        CREATE TABLE part (id, message_id, time_created, data)`);
      const add = database.prepare(`INSERT INTO part VALUES (?, 'one', 1, ?)`);
      for (const [at, entry] of entries.entries()) add.run(`part ${100 + at}`, JSON.stringify(entry ?? null));
      writeRecord(join(home, '.local/share/opencode/opencode.db'), database.serialize());
      database.close();
    },
  },
};

test.for(Object.keys(FORMATS) as (keyof typeof FORMATS)[])(
  "whatever follows its opening, %s's record is found and listed, and all that it shows is well formed",
  async (provider) => {
    const { opening, entries, write } = FORMATS[provider];
    const { records } = INTEGRATIONS[provider];
    const folder = scratchFolder();
    let [cases, calls] = [0, 0];
    const runs = fc.array(fc.oneof(...entries.map((entry) => damaged(entry))), {
      minLength: 4,
      maxLength: 12,
    });
    const property = fc.asyncProperty(fc.noBias(runs), async (more) => {
      // A new place each time, since what is known of a file is kept by its path.
      const home = join(folder, String(cases++));
      write(home, [...opening, ...more.flat()]);
      const keeper = { system: { home }, env: {}, dataFolder: home } as Keeper;
      expect(Listed.parse(await records.list(keeper, CWD, 0))).toMatchObject([
        { id: ID, firstMessage: 'A question' },
      ]);
      const replay = new Replay();
      await records.replay(records.find(keeper, ID)!, MIB, replay);
      calls += Entries.parse(replay.entries).filter(({ tool }) => tool).length;
      rmSync(home, { recursive: true });
    });
    await fuzz(`${provider}'s records`, 12, property);
    expect(calls).toBeGreaterThan(0);
  },
);
