// The `agents.acp` setting as rows of a name and a command line, and back.
import type { Settings } from '@shared/settings/schema';

export interface AgentRow {
  name: string;
  command: string;
}

type Agents = Settings['agents.acp'];

/** Quotes group words, and that is all: a backslash is itself, as in a Windows path. */
const WORD = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;

function quoted(word: string): string {
  return /^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', `"'"'"`)}"`;
}

export function rowsOf(agents: Agents): AgentRow[] {
  return Object.entries(agents).map(([name, argv]) => ({ name, command: argv.map(quoted).join(' ') }));
}

/** The setting, or a sentence that says why the rows make none. Empty rows are left out. */
export function agentsOf(rows: readonly AgentRow[]): Agents | string {
  const agents = new Map<string, string[]>();
  for (const row of rows) {
    const [name, command] = [row.name.trim(), row.command.trim()];
    if (!name && !command) continue;
    if (!name) return `Give the agent that runs “${command}” a name.`;
    if (!command) return `Give “${name}” a command.`;
    if (agents.has(name)) return `Two agents are named “${name}”.`;
    if (command.replaceAll(WORD, '').trim()) return `A quote is not closed in the command of “${name}”.`;
    const words = command.match(WORD) ?? [];
    agents.set(
      name,
      words.map((word) => word.replaceAll(/"([^"]*)"|'([^']*)'/g, '$1$2')),
    );
  }
  return Object.fromEntries(agents);
}
