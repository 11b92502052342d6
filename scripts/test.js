// `npm test`: set up, then checks, unit tests and end-to-end tests. `test.js STAGE [arguments]` runs one stage.
// The tests' two stages take turns, since each keeps two cores nearly busy. The checks run in the time that they leave.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { constants, setPriority, tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { cachePath } from './cache.js';
import { electronVersion } from './electron.js';
import { main, root, SetupError } from './processes.js';
import { build, install } from './setup.js';
import { installTestTools } from './test-tools.js';

/** @typedef {{ passed: number, failed: number }} Tally */
/** @typedef {(file: string, args: string[], env?: NodeJS.ProcessEnv) => Promise<boolean>} Run */
/** @typedef {{ electron: string, run: Run, args: string[], report: string }} Context */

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

/** Playwright's workers inherit these. Optimising their code, or collecting on other threads, costs more than it saves. */
const MOSTLY_WAITING = ['--max-opt=1', '--single-threaded-gc'];

/** The last line of a run. */
const TOTAL = /\n\d+ passed, (\d+) failed\n$/;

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

/** @type {Record<string, (context: Context) => Promise<Tally>>} */
const STAGES = {
  async check({ run }) {
    const checks = [
      [tool('oxlint/bin/oxlint'), '--type-aware', '--deny-warnings'],
      [tool('oxfmt/bin/oxfmt'), '--check'],
      // Dead code: first in all of the repository, then in the product without the tests that may be its only users.
      [tool('knip/bin/knip.js'), '--no-progress'],
      [tool('knip/bin/knip.js'), '--no-progress', '--production'],
      [join(root, 'scripts/lint/unused-names.js')],
      ...TYPESCRIPT_PROJECTS.map((project) => [tool('typescript/bin/tsc'), '-p', project]),
    ];
    let failed = 0;
    // Two at a time, since several of them use one core.
    const waiting = checks.values();
    const work = async () => {
      for (const check of waiting) if (!(await run(process.execPath, check))) failed++;
    };
    await Promise.all([work(), work()]);
    return { passed: 0, failed };
  },

  // Under Electron's own Node, the runtime that the services have in the app.
  async unit({ electron, run, args, report }) {
    const vitest = [
      tool('vitest/vitest.mjs'),
      'run',
      '--reporter=default',
      '--reporter=json',
      `--outputFile=${report}`,
    ];
    const succeeded = await run(electron, [...vitest, ...args], { ELECTRON_RUN_AS_NODE: '1' });
    return tally(succeeded, report, (json) => ({
      passed: Number(json.numPassedTests),
      failed: Number(json.numFailedTests),
    }));
  },

  // Playwright is on Electron's Node as well. It is newer than the oldest that Tandem supports, and can keep compiled code.
  async e2e({ electron, run, args, report }) {
    const playwright = [tool('@playwright/test/cli.js'), 'test', '--reporter=list,json', ...args];
    const succeeded = await run(electron, [...MOSTLY_WAITING, ...playwright], {
      ELECTRON_RUN_AS_NODE: '1',
      NODE_COMPILE_CACHE: cachePath('compiled'),
      TANDEM_TEST_NODE: process.execPath,
      TANDEM_TEST_ELECTRON: electron,
      PLAYWRIGHT_JSON_OUTPUT_FILE: report,
    });
    return tally(succeeded, report, ({ stats }) => {
      const { expected = 0, unexpected = 0 } = /** @type {Record<string, number>} */ (stats ?? {});
      return { passed: expected, failed: unexpected };
    });
  },
};

/**
 * Runs the checks at the lowest priority, and prints all that they said as soon as they end.
 * @param {NodeJS.ProcessEnv} env @returns {Promise<number>} how many failed
 */
async function checkInSpareTime(env) {
  const child = spawn(process.execPath, [join(root, 'scripts/test.js'), 'check'], {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  const [output, errors, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  console.log(output.replace(TOTAL, '') + errors);
  return code === 0 ? 0 : Number(TOTAL.exec(output)?.[1]) || 1;
}

await main(async () => {
  const [only, ...args] = process.argv.slice(2);
  if (only && !(only in STAGES))
    throw new SetupError(`Unknown stage "${only}". Choose from: ${Object.keys(STAGES).join(', ')}.`);
  const electron = install();
  // Pictures are for someone who is working on a screen, and so is running a part.
  const env = { TANDEM_TEST_PICTURES: only ? 'on' : 'off', ...installTestTools() };
  if (!only || only === 'e2e') build();
  const reports = mkdtempSync(join(tmpdir(), 'tandem-reports-'));
  const version = electronVersion(electron) ?? 'of unknown version';
  /** @type {Run} */
  const run = async (file, words, more) => {
    const child = spawn(file, words, {
      cwd: root,
      env: { ...env, ...more },
      stdio: ['ignore', 'inherit', 'inherit'],
    });
    return (await once(child, 'exit'))[0] === 0;
  };
  const total = { passed: 0, failed: 0 };
  const checking = only ? undefined : checkInSpareTime(env);
  for (const [name, stage] of Object.entries(STAGES)) {
    if (only ? name !== only : name === 'check') continue;
    console.log(`\n== ${name} (Electron ${version})`);
    const { passed, failed } = await stage({ electron, run, args, report: join(reports, `${name}.json`) });
    total.passed += passed;
    total.failed += failed;
  }
  total.failed += (await checking) ?? 0;
  rmSync(reports, { recursive: true });
  console.log(`\n${total.passed} passed, ${total.failed} failed`);
  process.exitCode = total.failed > 0 ? 1 : 0;
});
