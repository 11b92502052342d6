// An instance for generated input. The programs through which it could reach another machine, a model, the desktop
// or the speakers are stand-ins that do nothing.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { FALLBACK_EDITORS } from '@main/repository/editor/known';
import { findProgram } from '@system/programs';
import { scratchFolder } from '../support/system/scratch';
import { TestTandem } from '../support/tandem';

const INERT = [
  ...'ssh scp docker podman kubectl tmux sudo gh claude codex gemini spd-say espeak-ng espeak say'.split(' '),
  ...FALLBACK_EDITORS,
];
const REPLAYER = join(import.meta.dirname, 'replayer.js');

/** Its provider `replayer` speaks ACP, and its `claude` is the same program if `replayClaude` is set. */
export async function startInertTandem({ replayClaude = false } = {}): Promise<TestTandem> {
  const folder = scratchFolder();
  const bin = join(folder, 'bin');
  const script = (name: string, body: string) =>
    writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  mkdirSync(bin);
  for (const name of INERT) script(name, 'exit 0');
  if (replayClaude) script('claude', `exec node '${REPLAYER}'`);
  writeFileSync(join(folder, 'ssh_config'), '');
  const tandem = new TestTandem({
    env: { PATH: bin + delimiter + process.env.PATH, GIT_CEILING_DIRECTORIES: join(folder, '..') },
    settings: {
      'agents.acp': { replayer: ['node', REPLAYER] },
      'voice.transcriber': ['true', '{file}'],
      'remote.host': '127.0.0.1',
      'ssh.config': join(folder, 'ssh_config'),
    },
  });
  // A login shell's system profile may replace the PATH.
  appendFileSync(join(tandem.home, '.bash_profile'), `PATH='${bin}':$PATH\n`);
  writeFileSync(
    join(tandem.options.build, 'main/cli.js'),
    `import '${new URL('cli.js', import.meta.url).href}';`,
  );
  await tandem.start();

  const { system } = tandem.options;
  for (const env of [system.env, await tandem.services.shellSetup.commandEnvironment()])
    expect(INERT.map((name) => findProgram(system, name, env, tandem.home))).toEqual(
      INERT.map((name) => join(bin, name)),
    );
  return tandem;
}
