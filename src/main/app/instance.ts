// Starts one Tandem, for the desktop app and `tandem serve` alike. Each step registers its own undoing.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import { CONTRACT } from '@shared/link';
import type { Signal } from '@shared/signal';
import { replaceFile } from '@system/replace-file';
import { writeTandemCommand } from '@system/tandem-command';
import { version } from '../../../package.json';
import { listenLocally, serveRoutes } from '../api/http/listeners';
import { allHandlers } from '../api/operations/handlers';
import { leaveToOriginal, readLastRun } from './copied-folder';
import { createServices, type Services, type ServicesOptions } from './services';
import { Shutdown } from './shutdown';
import { lockDataFolder, openStorage, type Storage, type StorageOptions } from './storage';

export interface InstanceOptions extends StorageOptions, ServicesOptions {
  /** Errors that nothing caught, anywhere in the process. */
  strayErrors?: Signal<unknown>;
  showWindow?: () => void;
  /** A folder to open as a project, as `tandem FOLDER` does. */
  open?: string | undefined;
  /** Ends the process, once an `app.quit` call has stopped the instance. */
  exit?: () => void;
}

export interface Instance {
  services: Services;
  /** Saves everything and ends every process except `keep`. */
  stop(keep?: readonly number[]): Promise<void>;
}

const INSTANCE_FILE = 'instance.json';

/** A failure is only a notice, since the shells must start on a full disk too. */
function tryWriting(
  { dataFolder, notices }: Storage,
  name: string,
  write: () => void,
  outcome = 'the tandem command may not work',
): void {
  try {
    write();
  } catch (error) {
    const text = `Could not write ${name} in ${dataFolder} (${messageOf(error)}), so ${outcome}.`;
    notices.post(name, 'warning', text, write);
  }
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
    if (count > 0)
      tell(`, and has ended ${count === 1 ? '1 process' : `${count} processes`} that it left running`);
  });
}

function restorePanes(services: Services, shutdown: Shutdown): void {
  const { durables, lifecycle, panes, tracker } = services;
  endOrphans(services, durables.recover());
  shutdown.addOverlapping((keep) => lifecycle.suspend(keep));
  // Before that, each pane notes its directory and its running command for the next start.
  shutdown.add(() => Promise.allSettled(panes.all.map((pane) => tracker.refresh(pane))));
  // And before that, the work in worktrees stops, so that it does not take the quit for its panes being closed.
  shutdown.add(() => services.work.quit());
  shutdown.add(() => services.projects.quit());
  lifecycle.restore();
}

function sweepAttachments({ attachments: { sweeper }, kept, notices }: Services): void {
  sweeper.start(
    () => kept.owners,
    (error) =>
      notices.post(
        'attachments',
        'warning',
        `Old attachments could not be removed (${messageOf(error)}).`,
        () => sweeper.sweep(Date.now()),
      ),
  );
}

async function start(options: InstanceOptions, shutdown: Shutdown): Promise<Services> {
  const { system, dataFolder, build, showWindow } = options;
  lockDataFolder(dataFolder, shutdown);
  const instanceFile = join(dataFolder, INSTANCE_FILE);
  const lastRun = readLastRun(instanceFile);
  rmSync(instanceFile, { force: true });
  const storage = openStorage(options, shutdown);
  await leaveToOriginal(storage, lastRun);

  // The port comes first, since every shell is told it. Nothing is awaited until it has routes, so no request is missed.
  const local = await listenLocally(storage.store);
  shutdown.add(local.stop);
  const services = createServices(options, storage, local.url, shutdown);
  const { dispatcher, extensions, remoteListener } = services;
  const quit = (keep: readonly number[]): void => void shutdown.run(keep).finally(options.exit);
  dispatcher.register(allHandlers({ ...services, version, showWindow, quit }, dispatcher));
  serveRoutes(local.server, remoteListener, { services, dispatcher, pages: join(build, 'renderer') });
  // Once it has routes it must stop sooner, so that no request meets services that have stopped.
  shutdown.addOverlapping(local.stop);

  tryWriting(storage, 'bin', () =>
    writeTandemCommand(system, join(dataFolder, 'bin'), {
      runtime: process.execPath,
      script: join(build, 'main/cli.js'),
    }),
  );
  tryWriting(storage, 'ssh', () => services.connections.install(), 'ssh cannot ask you for a password');
  services.machines.start();
  restorePanes(services, shutdown);
  if (options.open)
    await services.projects
      .open(options.open)
      .catch((error: unknown) => storage.notices.post('open', 'warning', messageOf(error)));
  if (!storage.store.temporary) sweepAttachments(services);

  options.strayErrors?.on((error) => extensions.blame(error));
  shutdown.add(() => extensions.stop());
  await extensions.start();
  await remoteListener.follow();

  const key = services.credentials.ownerKey;
  const address = JSON.stringify({ url: local.url, key, pid: process.pid, contract: CONTRACT });
  shutdown.add(() => {
    // Its notice would otherwise try the write again.
    storage.notices.withdraw(INSTANCE_FILE);
    rmSync(instanceFile, { force: true });
  });
  tryWriting(storage, INSTANCE_FILE, () => replaceFile(instanceFile, address));
  return services;
}

export async function startInstance(options: InstanceOptions): Promise<Instance> {
  const shutdown = new Shutdown();
  try {
    return { services: await start(options, shutdown), stop: (keep) => shutdown.run(keep) };
  } catch (error) {
    // The first failure is the one to report, whatever else goes wrong on the way out.
    await Promise.allSettled([shutdown.run()]);
    throw error;
  }
}
