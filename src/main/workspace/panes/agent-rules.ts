// Which agent a program is, and what its rules make of its terminal.
import { once } from 'es-toolkit';
import type { ScreenText } from '@shared/api/shells';
import { lookUp } from '@shared/look-up';
import { ALL_PROVIDERS, PROVIDERS } from '@shared/providers';
import type { Settings } from '@shared/settings/schema';
import { parseRule, type StatusRule } from '@shared/status-rules';

/** A footer may wrap, and there may be a line under it. */
const FOOTER_LINES = 3;
/** Programs that run the one that is named after them. */
const RUNNER =
  /^(node(js)?|bunx?|deno|np[mx]|pnp[mx]|exec|dlx|python[\d.]*|uvx?|run|(ba|z|da)?sh|env|command)$/;
/** Spaces and the lines of frames. */
const GAPS = /[\s\u2500-\u259f]/g;

const ANYWHERE = ALL_PROVIDERS.flatMap(({ statusRules = [] }) => statusRules).filter(
  ({ anywhere }) => anywhere,
);

const ownRules = (settings: Settings): NonNullable<ReturnType<typeof parseRule>>[] =>
  settings['agents.rules'].flatMap((line) => parseRule(line) ?? []);

const nameOf = (word: string): string =>
  word.toLowerCase().replace(/^.*[/\\]|\.(exe|cmd|[cm]?js|py)$|(?<=.)@[^/]*$/g, '');

/** The agent that a command's words start, if they start a provider or a program that the person has rules for. */
export function agentIn(words: readonly string[], settings: Settings): string | undefined {
  const word = words.find((each) => each !== '' && !/^(-|\w+=)/.test(each) && !RUNNER.test(nameOf(each)));
  if (word === undefined) return undefined;
  const name = nameOf(word);
  const [provider] =
    Object.entries(PROVIDERS).find(
      ([id, { install }]) => id === name || install.endsWith(` ${word.replace(/(?<=.)@[^/]*$/, '')}`),
    ) ?? [];
  return provider ?? ownRules(settings).find(({ program }) => program === name)?.program;
}

/** The person's own come first. With no agent in sight, only a title that no other program shows can tell. */
export function rulesOf(agent: string | null, settings: Settings): readonly StatusRule[] {
  if (agent === null) return ANYWHERE;
  const own = ownRules(settings).flatMap(({ program, rule }) => (program === agent ? rule : []));
  return [...own, ...(lookUp(PROVIDERS, agent)?.statusRules ?? [])];
}

export const readsScreen = ({ screen, footer, cursor }: StatusRule): boolean =>
  (screen ?? footer ?? cursor) !== undefined;

/** Gaps do not count, so that a text is found however it wraps. */
export function firstMatch(
  rules: readonly StatusRule[],
  title: string,
  read: () => Pick<ScreenText, 'lines' | 'cursor'>,
): StatusRule | undefined {
  const shown = once(read);
  const worded = once(() =>
    shown()
      .lines.map((line) => line.replaceAll(GAPS, ''))
      .filter(Boolean),
  );
  const has = (text: string | undefined, from: number): boolean =>
    text === undefined || worded().slice(from).join('').includes(text.replaceAll(GAPS, ''));
  const atCursor = (text: string | undefined): boolean =>
    text === undefined ||
    (shown().lines[shown().cursor.row] ?? '').replaceAll(GAPS, '').includes(text.replaceAll(GAPS, ''));
  return rules.find(
    (rule) =>
      title.includes(rule.title ?? '') &&
      has(rule.footer, -FOOTER_LINES) &&
      has(rule.screen, 0) &&
      atCursor(rule.cursor),
  );
}
