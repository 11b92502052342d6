// Takes the data folder for one instance: its lock, its database and its settings.
import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import { Signal } from '@shared/signal';
import type { System } from '@system/system';
import type { Uses } from '../api/services';
import { tryLock } from '../storage/database/lock';
import { openStore, type Store } from '../storage/database/store';
import { Notices } from '../storage/notices';
import { SettingsFile } from '../storage/settings/settings-file';
import type { Shutdown } from './shutdown';

export interface StorageOptions {
  system: System;
  dataFolder: string;
  /** Tells someone who has no window. */
  report: (text: string, kind?: 'question') => void;
}

export type Storage = Uses<'changed' | 'dataFolder' | 'notices' | 'settings' | 'store' | 'system'>;

export class AlreadyRunningError extends Error {}

function tryLockFolder(dataFolder: string): (() => void) | undefined {
  try {
    mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
    chmodSync(dataFolder, 0o700);
    return tryLock(join(dataFolder, 'instance.lock'));
  } catch (cause) {
    throw new Error(
      `Tandem cannot use ${dataFolder} as its data folder (${messageOf(cause)}). Fix that, or set TANDEM_HOME to another folder.`,
      { cause },
    );
  }
}

export function lockDataFolder(dataFolder: string, shutdown: Shutdown): void {
  const unlock = tryLockFolder(dataFolder);
  if (!unlock) throw new AlreadyRunningError(`Tandem is already running with the data folder ${dataFolder}.`);
  shutdown.add(unlock);
}

function watchStorage(store: Store, notices: Notices): void {
  if (store.warning) notices.post('database', 'warning', store.warning);
  store.database.trouble.on((trouble) => {
    if (!trouble) return notices.withdraw('storage');
    const outlook = trouble.passing
      ? 'and saving resumes once that is fixed'
      : 'but nothing is saved until tandem.db and the files beside it are writable and Tandem is started again';
    notices.post(
      'storage',
      'warning',
      `Tandem cannot save to its database (${trouble.cause}). Shells keep working, ${outlook}.`,
    );
  });
}

export function openStorage({ system, dataFolder, report }: StorageOptions, shutdown: Shutdown): Storage {
  const changed = new Signal();
  const notices = new Notices(changed, report);
  shutdown.add(() => notices.stop());
  const store = openStore(join(dataFolder, 'tandem.db'));
  shutdown.add(() => store.database.close());
  watchStorage(store, notices);
  const settings = new SettingsFile(join(dataFolder, 'settings.json'), {
    mac: system.os === 'macos',
    report,
  });
  shutdown.add(() => settings.close());
  return { system, dataFolder, changed, notices, store, settings };
}
