// A real instance that takes this machine for a Mac, and finds only the stand-ins for a Mac's tools.
import { appendFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { System } from '@system/system';
import { endDurables } from '../machines/leftovers';
import { scratchFolder } from '../system/scratch';
import { type TandemOptions, TestTandem } from '../tandem';
import { appleTools } from './tools';

const BY_PATH = /^(\/usr)?\/s?bin\/(ps|lsof|stty)$/;

function asMac(system: System, tools: string): System {
  const swap = (word: string) => (BY_PATH.test(word) ? join(tools, basename(word)) : word);
  return {
    ...system,
    os: 'macos',
    run: (file, args) => system.run(swap(file), args.map(swap)),
    runNow: (file, args) => system.runNow(swap(file), args.map(swap)),
  };
}

/** The test fails if anything gave a tool an option that Apple's lacks. */
export function macTools(): string {
  const folder = join(scratchFolder(), 'bin');
  const tools = appleTools(folder);
  onTestFinished(() => expect(tools.refused()).toBe(''));
  return folder;
}

export async function startOnMac(options: TandemOptions = {}): Promise<TestTandem> {
  const tools = macTools();
  const tandem = new TestTandem({ ...options, env: { PATH: tools, ...options.env } });
  tandem.options.system = asMac(tandem.options.system, tools);
  // Debian's /etc/profile starts PATH afresh.
  appendFileSync(join(tandem.home, '.bash_profile'), `PATH=${tools}\n`);
  onTestFinished(async () => {
    await tandem.stop();
    endDurables(join(tandem.dataFolder, 'durable'));
  });
  await tandem.start();
  return tandem;
}
