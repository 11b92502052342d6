// Running commands as the person, and looking for what they leave behind.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HistoryEntry } from '@shared/api/history';
import type { ShellId } from '@shared/ids';
import { startTandem, type TandemOptions, type TestTandem } from '../tandem';
import { until } from '../wait';

/** The files in the data folder that have this text. */
export function filesWith(tandem: TestTandem, text: string): string[] {
  return readdirSync(tandem.dataFolder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text))
    .map(({ name }) => name);
}

export function driver(tandem: TestTandem, id: ShellId) {
  const commands = () => tandem.shell(id).commands;
  const prompt = () =>
    until(
      () => commands().phase,
      (phase) => phase === 'prompt',
    );
  return {
    prompt,
    /** Types a command, and waits for the prompt after it. */
    run: async (line: string): Promise<void> => {
      await prompt();
      const before = commands().last;
      await tandem.type(id, `${line}\r`);
      await until(() => commands().last !== before && commands().last?.result, Boolean);
    },
    stored: async (): Promise<HistoryEntry[]> => (await tandem.owner.get(`shells/${id}/commands`)).commands,
  };
}

/** An instance with one terminal pane at its prompt. */
export async function openTerminal(options?: TandemOptions) {
  const tandem = await startTandem(options);
  return { tandem, ...(await addTerminal(tandem)) };
}

export async function addTerminal(tandem: TestTandem) {
  const pane = await tandem.openPane();
  const terminal = driver(tandem, pane);
  await terminal.prompt();
  return { pane, ...terminal };
}

export async function found(tandem: TestTandem, search: object = {}): Promise<string[]> {
  const { commands } = await tandem.owner.post('history/search', search);
  return commands.map(({ command }: HistoryEntry) => command);
}
