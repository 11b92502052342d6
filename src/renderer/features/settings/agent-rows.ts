// The `agents.acp` setting as rows of a name and a command line, and back.
import type { Settings } from '@shared/settings/schema';
import { lineOf, wordsIn } from '../../ui/words';

export interface AgentRow {
  name: string;
  command: string;
}

type Agents = Settings['agents.acp'];

export function rowsOf(agents: Agents): AgentRow[] {
  return Object.entries(agents).map(([name, argv]) => ({ name, command: lineOf(argv) }));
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
    const words = wordsIn(command);
    if (!words) return `A quote is not closed in the command of “${name}”.`;
    agents.set(name, words);
  }
  return Object.fromEntries(agents);
}
