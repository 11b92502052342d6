// What counts as a secret: secretlint's recommended rules, and patterns for what those miss. The rules are called
// directly, because secretlint's engine keeps timings of every call for as long as the process lives.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';

export interface Match {
  kind: string;
  secret: string;
  index: number;
}

/** One reads the disk, one obeys comments that an agent could add, and the patterns cover more keys than the third. */
const LEFT_OUT = /-(gcp|filter-comments|privatekey)$/;
const PATTERNS: Record<string, RegExp> = {
  'AWS access key id': /\b(?:AKIA|ASIA)[A-Z2-7\d]{16}\b/g,
  'Google API key': /\bAIza[\w-]{35}(?![\w-])/g,
  'Google OAuth secret': /\bGOCSPX-[\w-]{28}(?![\w-])/g,
  'Stripe key': /\b(?:[sr]k_live|whsec)_[A-Za-z\d]{24,250}\b/g,
  'OpenAI key': /\bsk-(?:proj|svcacct|admin)-[\w-]{40,250}/g,
  'Anthropic key': /\bsk-ant-[a-z]{3,5}\d\d-[\w-]{40,250}/g,
  'private key':
    /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?=(?:(?!-----)[^]){0,300}?[A-Za-z\d+/]{60})(?:(?!-----)[^]){60,12000}/g,
};
/** What documentation puts in a key's place. */
const PLACEHOLDER = /EXAMPLE|(\w)\1{11}/;

function ruleMatches(content: string, filePath: string): Match[] {
  const matches: Match[] = [];
  for (const rule of rules) {
    if (LEFT_OUT.test(rule.meta.id)) continue;
    const context = {
      createTranslator: () => (_id: string, data?: object) => Object.values(data ?? {}),
      // Some rules' ranges start at the name before the secret, so the value in their message is the better guide.
      report({ message, range }: { message: unknown[]; range: [number, number] }): void {
        const named = message.find((value) => typeof value === 'string' && content.includes(value, range[0]));
        const secret = typeof named === 'string' && named ? named : content.slice(...range);
        const kind = `${rule.meta.id.replace(/^.*-rule-/, '')} credential`;
        matches.push({ kind, secret, index: content.indexOf(secret, range[0]) });
      },
    };
    // Only the rule that reads the disk reports later.
    void rule
      .create(context as unknown as SecretLintRuleContext, {})
      .file?.({ content, filePath } as SecretLintSourceCode);
  }
  return matches;
}

/** In the order of the text. */
export function findSecrets(text: string, path: string): Match[] {
  const own = Object.entries(PATTERNS).flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].map(({ 0: secret, index }) => ({ kind, secret, index })),
  );
  return [...own, ...ruleMatches(text, path)]
    .filter(({ kind, secret }) => kind === 'private key' || !PLACEHOLDER.test(secret))
    .toSorted((a, b) => a.index - b.index)
    .filter(({ index }, at, all) => index !== all[at - 1]?.index);
}
