// What Always does: the narrowest of Claude Code's own suggestions, and words for how far they reach.
import { lookUp } from '@shared/look-up';
import { modeName } from './profile';
import { type Suggestion, toolLabel } from './protocol';

const REACH: Record<string, string> = {
  session: 'until Claude Code restarts',
  localSettings: 'in this project from now on',
  projectSettings: 'for everyone in this project from now on',
  userSettings: 'in all your projects from now on',
};

function ruleName({ toolName, ruleContent }: NonNullable<Suggestion['rules']>[number]): string {
  const tool = toolLabel(toolName);
  return ruleContent ? `${tool}(${ruleContent})` : `every use of ${tool}`;
}

/** A suggestion that cannot be put into words is never accepted. */
function wording(suggestion: Suggestion): string | undefined {
  const { type, behavior, rules, directories, mode, destination = '' } = suggestion;
  const reach = lookUp(REACH, destination);
  if (!reach) return undefined;
  if (type === 'addRules' && behavior === 'allow' && rules?.length)
    return `allow ${rules.map(ruleName).join(', ')} ${reach}`;
  if (type === 'addDirectories' && directories?.length)
    return `let it work in ${directories.join(', ')} ${reach}`;
  // A pane keeps its mode across restarts.
  if (type === 'setMode' && mode && destination === 'session') return `switch this pane to ${modeName(mode)}`;
  return undefined;
}

export function alwaysOf(
  suggestions: Suggestion[],
  cwd: string,
): { label: string; updates: Suggestion[] } | undefined {
  const worded = suggestions.filter((suggestion) => wording(suggestion));
  // Allowing one command must not also accept every edit, which the CLI suggests beside it.
  const hasRule = worded.some(({ type }) => type === 'addRules');
  const updates = worded.filter(
    ({ type, directories }) =>
      !(type === 'setMode' && hasRule) && !directories?.every((directory) => directory === cwd),
  );
  return updates.length > 0 ? { label: updates.map(wording).join(', and '), updates } : undefined;
}
