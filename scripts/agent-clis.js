// The real agent CLIs that the tests drive. They are pinned, and kept in the cache and out of Tandem's dependencies.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cachePath } from './cache.js';
import { npm, SetupError } from './processes.js';

const PLATFORM = `${process.platform}-${process.arch}`;

const CLIS = {
  // With install scripts off, the package's own `claude` is only a stub.
  claude: {
    spec: '@anthropic-ai/claude-code@2.1.358',
    program: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
  },
  codex: { spec: '@openai/codex@0.177.3', program: '@openai/codex/bin/codex.js' },
  gemini: { spec: '@google/gemini-cli@0.72.0', program: '@google/gemini-cli/bundle/gemini.js' },
  copilot: { spec: `@github/copilot-${PLATFORM}@1.0.102`, program: `@github/copilot-${PLATFORM}/copilot` },
  opencode: { spec: `opencode-${PLATFORM}@1.19.5`, program: `opencode-${PLATFORM}/bin/opencode` },
};

/** @returns {string} a folder with the programs, which is on no PATH until a test puts it there */
export function installAgentClis() {
  const specs = Object.values(CLIS).map(({ spec }) => spec);
  const folder = cachePath(`agents-${specs.map((spec) => spec.split('@').at(-1)).join('-')}`);
  if (existsSync(folder)) return join(folder, 'bin');
  console.error(`Installing ${specs.join(' ')}…`);
  mkdirSync(dirname(folder), { recursive: true });
  const scratch = mkdtempSync(`${folder}-`);
  try {
    if (!npm('install', '--prefix', scratch, '--ignore-scripts', '--no-audit', '--loglevel=error', ...specs))
      throw new SetupError('Installing the agent CLIs failed; the cause is above.');
    mkdirSync(join(scratch, 'bin'));
    for (const [name, { program }] of Object.entries(CLIS))
      symlinkSync(join('../node_modules', program), join(scratch, 'bin', name));
    renameSync(scratch, folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return join(folder, 'bin');
}
