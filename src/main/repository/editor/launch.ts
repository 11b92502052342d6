// Starts an editor that has a window of its own, so that it outlives Tandem.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { messageOf, RequestError } from '@shared/errors';
import { withoutDescriptors } from '@system/descriptors';
import { type Environment, type System, variable } from '@system/system';
import type { EditorCommand } from './command';

export interface Invocation {
  file: string;
  args: string[];
  /** The arguments are already quoted for cmd. */
  verbatim: boolean;
}

/** VS Code's launcher on Windows is a batch file, which only cmd can start. */
export function invocationOf(
  system: System,
  { program, args }: Pick<EditorCommand, 'program' | 'args'>,
): Invocation {
  if (system.os !== 'windows' || !/\.(bat|cmd)$/i.test(program))
    return { file: program, args, verbatim: false };
  const words = [program, ...args];
  if (words.some((word) => /["%!&|<>^\r\n]/.test(word))) {
    const cause = `"${program}" is a batch file, which cannot take any of " % ! & | < > ^ in a path`;
    throw new RequestError(409, `${cause}. Name the editor's .exe in the setting editor.command.`);
  }
  const line = words.map((word) => `"${word}"`).join(' ');
  const file = variable(system, system.env, 'COMSPEC') || 'cmd.exe';
  return { file, args: ['/d', '/s', '/c', `"${line}"`], verbatim: true };
}

export async function launchEditor(system: System, env: Environment, command: EditorCommand): Promise<void> {
  const { file, args, verbatim } = invocationOf(system, command);
  // A detached cmd would get a console window.
  const options = { env, cwd: system.home, detached: !verbatim, windowsHide: verbatim };
  try {
    const child = withoutDescriptors(['ignore', 'ignore', 'ignore'], (stdio) =>
      spawn(file, args, { ...options, stdio, windowsVerbatimArguments: verbatim }),
    );
    child.unref();
    await once(child, 'spawn');
  } catch (error) {
    throw new RequestError(
      409,
      `The editor did not start (${messageOf(error)}). Check the setting editor.command.`,
    );
  }
}
