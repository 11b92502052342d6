// Runs axe in a page. Loading it costs more than a check does, so each document gets it once.
import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';

const SOURCE = new URL(import.meta.resolve('axe-core/axe.min.js'));

/** The only rules whose verdict a change of colours can change. */
export const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

interface Scope {
  include?: string;
  exclude?: string;
  /** All of axe's usual ones, if left out. */
  rules?: string[] | undefined;
  /** `passed` costs time, so it is counted only on request. */
  countPassed?: boolean;
}

interface Findings {
  violations: { impact: string; text: string }[];
  /** How many elements passed a rule. */
  passed: number | undefined;
}

export async function axe(page: Page, scope: Scope): Promise<Findings> {
  if (!(await page.evaluate(() => 'axe' in window)))
    await page.evaluate(`${readFileSync(SOURCE, 'utf8')};undefined`);
  return page.evaluate(async ({ include, exclude, rules, countPassed }) => {
    const { violations, passes } = await (window as any).axe.run(
      { include: include ? [include] : [], exclude: exclude ? [exclude] : [] },
      { runOnly: rules, resultTypes: countPassed ? ['violations', 'passes'] : ['violations'] },
    );
    return {
      violations: violations.flatMap(({ id, impact, nodes }: any) =>
        nodes.map((node: any) => ({ impact, text: `${id} ${node.target.join()}: ${node.failureSummary}` })),
      ),
      passed: countPassed ? passes.flatMap(({ nodes }: any) => nodes).length : undefined,
    };
  }, scope);
}
