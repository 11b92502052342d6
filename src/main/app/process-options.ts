// What both entry points take from the process that they run in.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { format } from 'node:util';
import { findDataFolder } from '@shared/data-folder';
import { OPEN_FLAG } from '@shared/project';
import { Signal } from '@shared/signal';
import { currentSystem } from '@system/system';
import { ErrorLog } from '../storage/error-log/error-log';
import type { InstanceOptions } from './instance';

/** Keeps a stray error from taking every shell down with it. Extensions run during the start, so this comes first. */
function catchStrayErrors(): Signal<unknown> {
  const stray = new Signal<unknown>();
  const caught = (error: unknown): void => {
    console.error(error);
    stray.emit(error);
  };
  process.on('uncaughtException', caught).on('unhandledRejection', caught);
  // The terminal that started Tandem may be long gone, and there is nowhere else to report that.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  return stray;
}

/** At the console, so that what libraries and extensions complain of is kept too. */
function logErrors(dataFolder: string): void {
  const log = new ErrorLog(dataFolder);
  const print = console.error;
  console.error = (...parts: unknown[]): void => {
    print(...parts);
    log.write(format(...parts));
  };
}

/** A question for the person is no error, and may quote an agent's command, so it stays out of the log. */
function report(text: string, kind?: 'question'): void {
  if (kind === 'question') process.stderr.write(`${text}\n`);
  else console.error(text);
}

/** `entryFolder` is the folder of the entry script. */
export function processOptions(entryFolder: string): InstanceOptions {
  const dataFolder = resolve(findDataFolder(process.platform, process.env, homedir()));
  logErrors(dataFolder);
  return {
    // Absolute, so that the `tandem` command finds this instance from any pane's directory.
    system: currentSystem(
      process.env.TANDEM_HOME ? { ...process.env, TANDEM_HOME: dataFolder } : process.env,
    ),
    dataFolder,
    build: resolve(entryFolder, '..'),
    strayErrors: catchStrayErrors(),
    report,
    open: process.argv.find((word) => word.startsWith(OPEN_FLAG))?.slice(OPEN_FLAG.length),
  };
}

/** Calls `quit` on any request to end. */
export function superviseProcess(quit: () => void): void {
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, quit);
}
