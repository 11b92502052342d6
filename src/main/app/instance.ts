// One running Tandem: the lock on its data folder, its services and its listeners, started and stopped in order.
import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import type { Signal } from '@shared/signal';
import { replaceFile } from '@system/replace-file';
import type { System } from '@system/system';
import { writeTandemCommand } from '@system/tandem-command';
import { version } from '../../../package.json';
import { TIME_LIMITS, type TimeLimits } from '../api/extensions/activation';
import { Listeners } from '../api/http/listeners';
import { Dispatcher } from '../api/operations/dispatcher';
import { callAsOwner } from '../api/operations/extension-calls';
import { tryLock } from '../storage/database/lock';
import { leaveToOriginal, readLastRun } from './copied-folder';
import { createServices, type Services } from './services';

export interface InstanceOptions {
  system: System;
  /** The data folder. */
  dataFolder: string;
  /** The folder of the build, which has `main` and `renderer`. */
  build: string;
  /** Errors that nothing caught, anywhere in the process. */
  strayErrors?: Signal<unknown>;
  extensionLimits?: TimeLimits;
  showWindow?: () => void;
  /** The person is in front of the window. */
  atDesk?: () => boolean;
  /** Ends the process, once an `app.quit` call has stopped the instance. */
  exit?: () => void;
  report(text: string, kind?: 'question'): void;
}

export interface Instance {
  url: string;
  services: Services;
  dispatcher: Dispatcher;
  /** Saves everything and ends every process except `keep`. */
  stop(keep?: readonly number[]): Promise<void>;
}

/** At quit, other machines get this long to end what runs there. Otherwise that is tried again at the next start. */
const REMOTE_PATIENCE_MS = 4000;

export class AlreadyRunningError extends Error {}

function tryLockHome(dataFolder: string): (() => void) | undefined {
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

function lockHome(dataFolder: string): () => void {
  const unlock = tryLockHome(dataFolder);
  if (!unlock) throw new AlreadyRunningError(`Tandem is already running with the data folder ${dataFolder}.`);
  return unlock;
}

/** Ends what a crash left running, except under the `durable` markers. Call it before starting any shell. */
function endOrphans({ notices, settings, shells, store }: Services, durable: readonly string[]): void {
  const tell = (outcome: string): void =>
    notices.post('orphans', 'info', `Tandem did not shut down properly last time${outcome}.`);
  if (settings.state.problems.some(({ key }) => key === undefined || key === 'processes.spare')) {
    if (store.markers.all().some(({ marker }) => !durable.includes(marker)))
      tell(
        '. What was left running will be ended at the first start that can read the processes.spare setting',
      );
    return;
  }
  void shells.processTrees.endOrphans(durable).then((count) => {
    if (count > 0) tell(`, and has ended ${count === 1 ? '1 process' : `${count} processes`} left from then`);
  });
}

async function run(options: InstanceOptions, unlock: () => void): Promise<Instance> {
  const { system, dataFolder, build } = options;
  const instanceFile = join(dataFolder, 'instance.json');
  const lastRun = readLastRun(instanceFile);
  rmSync(instanceFile, { force: true });

  const services = createServices({
    ...options,
    url: () => listeners.url,
    remoteOrigin: () => listeners.remote.origin,
  });
  const { notices, panes, shells, store } = services;
  const dispatcher = new Dispatcher({
    ...services,
    version,
    showWindow: options.showWindow,
    quit: (keep) => void instance.stop(keep).finally(() => options.exit?.()),
    pairingRoutes: async (local) =>
      local
        ? {
            routes: [{ origin: listeners.url, kind: 'loopback', trust: 'plain' }],
            fingerprint: await listeners.remote.fingerprint(),
          }
        : listeners.remote.open(),
  });
  const listeners: Listeners = new Listeners({ services, dispatcher, pages: join(build, 'renderer') });

  const stopSeeing = services.devices.keepSeen(() => panes.all.flatMap((pane) => services.watchers.of(pane)));

  /** On a full disk the shells must still start. */
  const tryWriting = (name: string, write: () => void, outcome = 'the tandem command may not work'): void => {
    try {
      write();
    } catch (error) {
      notices.post(
        name,
        'warning',
        `Could not write ${name} in ${dataFolder} (${messageOf(error)}), so ${outcome}.`,
        write,
      );
    }
  };

  const start = async (): Promise<void> => {
    await leaveToOriginal(services, lastRun);
    await listeners.startLocal();
    tryWriting('bin', () =>
      writeTandemCommand(system, join(dataFolder, 'bin'), {
        runtime: process.execPath,
        script: join(build, 'main/cli.js'),
      }),
    );
    tryWriting('ssh', () => services.connections.install(), 'ssh cannot ask you for a password');
    endOrphans(services, services.durables.recover());
    services.lifecycle.restore();
    if (!options.showWindow) services.restoring.finish();
    if (!store.temporary)
      services.attachments.sweeper.start(
        () => [...panes.all.map(({ id }) => id), ...services.lifecycle.reopenable],
        (error) =>
          notices.post(
            'attachments',
            'warning',
            `Old attachments could not be removed (${messageOf(error)}).`,
            () => services.attachments.sweeper.sweep(Date.now()),
          ),
      );
    options.strayErrors?.on((error) => services.extensions.blame(error));
    await services.extensions.start({
      services,
      call: (name, fields, signal) => callAsOwner(dispatcher, name, fields, signal),
      limits: options.extensionLimits ?? TIME_LIMITS,
      report: (text) => options.report(text),
    });
    await listeners.remote.follow();
    const address = { url: listeners.url, key: services.credentials.ownerKey, pid: process.pid };
    tryWriting('instance.json', () => replaceFile(instanceFile, JSON.stringify(address)));
  };

  let stopping: Promise<void> | undefined;
  const stop = async (keep: readonly number[]): Promise<void> => {
    notices.stop();
    rmSync(instanceFile, { force: true });
    stopSeeing();
    await services.extensions.stop();
    await Promise.allSettled(panes.all.map((pane) => services.tracker.refresh(pane)));
    const impatience = setTimeout(() => void services.connections.stop(), REMOTE_PATIENCE_MS);
    await Promise.all([
      services.lifecycle.suspend(keep),
      services.privateShells.stop(),
      listeners.stop(),
      services.attachments.close(),
      services.voice.stop(),
    ]);
    await Promise.all([shells.processTrees.settled(), services.durables.stop()]);
    clearTimeout(impatience);
    await services.connections.stop();
    services.settings.close();
    store.database.close();
    unlock();
  };
  const instance: Instance = {
    get url() {
      return listeners.url;
    },
    services,
    dispatcher,
    stop: (keep = []) => (stopping ??= stop(keep)),
  };
  try {
    await start();
  } catch (error) {
    // The first failure is the one to report, whatever else goes wrong on the way out.
    await Promise.allSettled([instance.stop()]);
    throw error;
  }
  return instance;
}

export async function startInstance(options: InstanceOptions): Promise<Instance> {
  const unlock = lockHome(options.dataFolder);
  try {
    return await run(options, unlock);
  } catch (error) {
    unlock();
    throw error;
  }
}
