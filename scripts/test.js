// `npm test`: set up, then checks, unit tests and end-to-end tests. `test.js STAGE [arguments]` runs one stage.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { electronVersion } from './electron.js';
import { main, root, run, SetupError } from './processes.js';
import { build, install } from './setup.js';
import { installTestTools } from './test-tools.js';

/** @typedef {{ passed: number, failed: number }} Tally */
/** @typedef {{ electron: string, env: NodeJS.ProcessEnv, args: string[], report: string }} Context */

const TYPESCRIPT_PROJECTS = [
  'src/shared',
  'src/system',
  'src/main',
  'src/cli',
  'src/preload',
  'src/renderer',
  'extensions',
  'scripts',
  'soak',
];

/** @param {string} path @returns {string} */
const tool = (path) => join(root, 'node_modules', path);

/**
 * A runner that fails without a failed test, or without a report, still counts as one failure.
 * @param {boolean} succeeded @param {string} report @param {(json: Record<string, never>) => Tally} count
 * @returns {Tally}
 */
function tally(succeeded, report, count) {
  if (!existsSync(report)) return { passed: 0, failed: 1 };
  const { passed, failed } = count(JSON.parse(readFileSync(report, 'utf8')));
  return { passed, failed: Math.max(failed, succeeded ? 0 : 1) };
}

/** @type {Record<string, (context: Context) => Tally>} */
const STAGES = {
  check() {
    const checks = [
      [tool('oxlint/bin/oxlint'), '--type-aware', '--deny-warnings'],
      [tool('oxfmt/bin/oxfmt'), '--check'],
      ...TYPESCRIPT_PROJECTS.map((project) => [tool('typescript/bin/tsc'), '-p', project]),
    ];
    return { passed: 0, failed: checks.filter((check) => !run(process.execPath, check)).length };
  },

  // Under Electron's own Node, the runtime that the services have in the app.
  unit({ electron, env, args, report }) {
    const vitest = [
      tool('vitest/vitest.mjs'),
      'run',
      '--reporter=default',
      '--reporter=json',
      `--outputFile=${report}`,
    ];
    const succeeded = run(electron, [...vitest, ...args], { env: { ...env, ELECTRON_RUN_AS_NODE: '1' } });
    return tally(succeeded, report, (json) => ({
      passed: Number(json.numPassedTests),
      failed: Number(json.numFailedTests),
    }));
  },

  e2e({ electron, env, args, report }) {
    build();
    const playwright = [tool('@playwright/test/cli.js'), 'test', '--reporter=list,json', ...args];
    const succeeded = run(process.execPath, playwright, {
      env: { ...env, TANDEM_TEST_ELECTRON: electron, PLAYWRIGHT_JSON_OUTPUT_FILE: report },
    });
    return tally(succeeded, report, ({ stats }) => {
      const { expected = 0, unexpected = 0 } = /** @type {Record<string, number>} */ (stats ?? {});
      return { passed: expected, failed: unexpected };
    });
  },
};

await main(() => {
  const [only, ...args] = process.argv.slice(2);
  if (only && !(only in STAGES))
    throw new SetupError(`Unknown stage "${only}". Choose from: ${Object.keys(STAGES).join(', ')}.`);
  const electron = install();
  // Pictures are for someone who is working on a screen, and so is running a part.
  const env = { TANDEM_TEST_PICTURES: only ? 'on' : 'off', ...installTestTools() };
  const reports = mkdtempSync(join(tmpdir(), 'tandem-reports-'));
  const total = { passed: 0, failed: 0 };
  for (const [name, stage] of Object.entries(STAGES)) {
    if (only && only !== name) continue;
    console.log(`\n== ${name} (Electron ${electronVersion(electron) ?? 'of unknown version'})`);
    const { passed, failed } = stage({ electron, env, args, report: join(reports, `${name}.json`) });
    total.passed += passed;
    total.failed += failed;
  }
  rmSync(reports, { recursive: true });
  console.log(`\n${total.passed} passed, ${total.failed} failed`);
  process.exitCode = total.failed > 0 ? 1 : 0;
});
