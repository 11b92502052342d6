// Starts an editor that has a window of its own, so that it outlives Tandem.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { messageOf, RequestError } from '@shared/errors';
import { withoutDescriptors } from '@system/descriptors';
import type { Environment, System } from '@system/system';
import { type Invocation, throughCmd } from '@system/windows-command';
import type { EditorCommand } from './command';

export async function launchEditor(system: System, env: Environment, command: EditorCommand): Promise<void> {
  const plain: Invocation = { file: command.program, args: command.args };
  const { file, args, verbatim } = system.os === 'windows' ? throughCmd(plain) : plain;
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
