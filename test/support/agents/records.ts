// Records of conversations in the forms that Claude Code and Codex write, for cases that would take the real ones too long.
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const lines = (entries: object[]) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

export function writeRecord(file: string, content: string | Buffer): string {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

/** The texts are the person's and the agent's in turn. Each entry follows the one before it. */
export function claudeEntries(cwd: string, ...texts: string[]) {
  let parentUuid: string | null = null;
  return texts.map((text, index) => {
    const [type, content] = index % 2 ? ['assistant', [{ type: 'text', text }]] : ['user', text];
    const entry = { parentUuid, type, message: { role: type, content }, uuid: randomUUID() as string, cwd };
    parentUuid = entry.uuid;
    return entry;
  });
}

export const claudeFile = (home: string, cwd: string, id: string) =>
  join(home, '.claude/projects', cwd.replaceAll(/[^a-z\d]/gi, '-'), `${id}.jsonl`);

export function codexEntries(cwd: string, id: string, ...texts: string[]) {
  const base_instructions = { text: 'You are a coding agent. '.repeat(800) };
  return [
    { type: 'session_meta', payload: { id, cwd, source: 'cli', base_instructions } },
    ...texts.map((text, index) => ({
      type: 'event_msg',
      payload: {
        type: 'item_completed',
        item: {
          type: index % 2 ? 'AgentMessage' : 'UserMessage',
          id: `${index}`,
          content: [{ type: 'text', text }],
        },
      },
    })),
  ];
}

export const codexFile = (home: string, id: string, day = '01') =>
  join(home, '.codex/sessions/2026/01', day, `rollout-2026-01-${day}T10-00-00-${id}.jsonl`);
