// What both entry points take from the process that they run in.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { dataFolder } from '@shared/data-folder';
import type { InstanceOptions } from './instance';
import { currentHost } from './platform/host';

/** `entryFolder` is the folder of the entry script. */
export function processOptions(entryFolder: string): InstanceOptions {
  const home = resolve(dataFolder(process.platform, process.env, homedir()));
  return {
    // Absolute, so that the `tandem` command finds this instance from any pane's directory.
    host: currentHost(process.env.TANDEM_HOME ? { ...process.env, TANDEM_HOME: home } : process.env),
    home,
    build: resolve(entryFolder, '..'),
    report: (text) => console.error(text),
  };
}

/** Calls `quit` on any request to end, and keeps a stray error from taking every shell down with it. */
export function superviseProcess(quit: () => void): void {
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, quit);
  process.on('uncaughtException', (error) => console.error(error));
  process.on('unhandledRejection', (error) => console.error(error));
  // The terminal that started Tandem may be long gone, and there is nowhere else to report that.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
}
