// Which of a provider's commands the text in the box could become.
import type { Abilities } from '@shared/transcript';

type SlashCommand = Abilities['commands'][number];

/** What follows the slash, while the box holds the start of a command and nothing else. A path is not one. */
export const typedCommand = (text: string): string | undefined => /^\/([^\s/]*)$/.exec(text)?.[1];

/** The commands whose names contain `typed`: an exact match first, then those that start with it, then the rest. */
export function matching(commands: readonly SlashCommand[], typed: string): SlashCommand[] {
  const wanted = typed.toLowerCase();
  const rank = ({ name }: SlashCommand): number =>
    name.toLowerCase() === wanted ? 0 : name.toLowerCase().startsWith(wanted) ? 1 : 2;
  return commands
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
}
