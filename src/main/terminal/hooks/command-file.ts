// The private file from which a shell on this machine fetches an agent's command.
import { mkdirSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '@shared/errors';
import { unless } from '@system/errors';
import type { Integration } from './inject';
import { commandFileText } from './sending';

/** Gives the reason if there is now no such file, as on a full disk. The shell then asks the terminal for the command. */
export function writeCommandFile(integration: Integration, command: string): string | undefined {
  const { commandFile, dialect } = integration;
  if (!commandFile) return 'on another machine';
  const write = (): true => {
    writeFileSync(commandFile, commandFileText(dialect, command), { encoding: 'utf8', mode: 0o600 });
    return true;
  };
  try {
    if (unless(['ENOENT'], write)) return undefined;
    mkdirSync(dirname(commandFile), { recursive: true, mode: 0o700 });
    write();
    return undefined;
  } catch (error) {
    // A part of a command must never run.
    removeCommandFile(integration);
    return `while it cannot be written to a file (${messageOf(error)})`;
  }
}

export function removeCommandFile(integration: Integration | undefined): void {
  const file = integration?.commandFile;
  if (file) unless(['ENOENT', 'ENOTDIR', 'EACCES', 'EROFS', 'EBUSY', 'EPERM'], () => unlinkSync(file));
}
