// The data folder, and what is in it.
import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '@shared/errors';
import { MIB } from '@shared/limits';
import type { Settings } from '@shared/settings/schema';
import { readSettingsFile } from '@system/settings';
import { type Finding, note, ok, problem } from './finding';
import type { Stored } from './runtime';

/** The write-ahead log and a few busy panes fill this. */
const LOW_SPACE_BYTES = 64 * MIB;
/** An error older than this is unlikely to be why the doctor was called. */
const RECENT_MS = 24 * 3_600_000;

function checkFolder(dataFolder: string): Finding {
  let nearest = dataFolder;
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  try {
    if (!statSync(nearest).isDirectory()) throw new Error(`${nearest} is not a folder`);
    accessSync(nearest, constants.W_OK | constants.X_OK);
    const { bavail, bsize } = statfsSync(nearest);
    if (bavail * bsize < LOW_SPACE_BYTES)
      return problem(
        `The disk of ${dataFolder} is nearly full.`,
        'Free some space, or nothing will be saved.',
      );
    return ok(`The data folder ${nearest === dataFolder ? 'is' : 'will be'} ${dataFolder}`);
  } catch (error) {
    return problem(
      `${dataFolder} cannot be the data folder: ${messageOf(error)}`,
      'Make it a folder that you can write to, or set TANDEM_HOME to another.',
    );
  }
}

export function checkData(dataFolder: string, stored: Stored | undefined): Finding[] {
  const findings = [checkFolder(dataFolder)];
  if (stored)
    findings.push(
      'error' in stored
        ? problem(
            `tandem.db cannot be read: ${stored.error}`,
            'Check its permissions. If it is damaged, restore a backup, or start Tandem, which repairs it.',
          )
        : ok('The database is sound'),
    );
  const log = join(dataFolder, 'errors.log');
  if (existsSync(log) && Date.now() - statSync(log).mtimeMs < RECENT_MS)
    findings.push(note('Tandem has logged something in the last day.', `Read the end of ${log}.`));
  return findings;
}

/** The values are those that Tandem would use. */
export function checkSettings(dataFolder: string): { values: Settings; findings: Finding[] } {
  const path = join(dataFolder, 'settings.json');
  const { values, problems } = readSettingsFile(path, process.platform === 'darwin');
  const findings = problems.map(({ line, message }) =>
    problem(message, line ? `Correct line ${line} of ${path}.` : `Correct ${path}.`),
  );
  return { values, findings: findings.length > 0 ? findings : [ok('The settings are valid')] };
}
