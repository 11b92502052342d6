// Opening files in the editor, and handing files to a shell.
import { randomUUID } from 'node:crypto';
import type { terminalOperations } from '@shared/api/terminal';
import { RequestError } from '@shared/errors';
import type { PaneId, ShellId } from '@shared/ids';
import { DEFAULT_PANE_SIZE, type Size } from '@shared/size';
import { quotePath } from '@system/paths';
import { currentDirectory } from '@system/processes/inspect';
import { pathsOf } from '@system/system';
import type { Caller } from '../../access/credentials';
import { copyTo } from '../../machines/connections/copy';
import { editorCommand } from '../../repository/editor/command';
import { launchEditor } from '../../repository/editor/launch';
import { locateFile } from '../../repository/editor/locate';
import type { Shell } from '../../terminal/shells/shell';
import type { Pane } from '../../workspace/panes/pane';
import { runningIn } from '../../workspace/panes/running';
import type { Uses } from '../services';
import type { Handlers } from './handler';

/** The shell in which a path was shown or dropped. */
interface Origin {
  shell: Shell;
  pane: Pane | undefined;
  /** For when the system cannot say where it is. */
  folder: string;
  size?: Size;
}

/** A copy that takes longer than this is announced. */
const SLOW_COPY_MS = 700;

export function terminalHandlers(
  services: Uses<
    | 'access'
    | 'connections'
    | 'lifecycle'
    | 'notices'
    | 'panes'
    | 'privateShells'
    | 'settings'
    | 'shellSetup'
    | 'shells'
    | 'system'
    | 'tracker'
    | 'workspaces'
  >,
): Handlers<keyof typeof terminalOperations> {
  const { system, access, connections, shellSetup, notices, panes, privateShells, workspaces, settings } =
    services;

  /** These operations are the owner's alone, so they serve private shells too. */
  function originOf(caller: Caller, id: ShellId): Origin {
    const own = privateShells.find(id);
    if (own) return { shell: own, pane: privateShells.paneOf(own), folder: own.commands.cwd };
    const { pane, shell } = access.shell(caller, id);
    return { shell, pane, folder: panes.directoryOf(pane), size: shell.output.size };
  }

  async function directoryOf(caller: Caller, id: ShellId | undefined, pane?: PaneId): Promise<string> {
    if (id === undefined) return pane ? panes.get(pane).record.cwd : workspaces.active.folder;
    const { shell, folder } = originOf(caller, id);
    if (shell.remote)
      throw new RequestError(409, `That file is on ${shell.remote.name}, so open it from the shell.`);
    return (shell.pid === undefined ? undefined : await currentDirectory(system, shell.pid)) ?? folder;
  }

  /** An editor that ended well leaves no result to read, so its pane goes, unless that would end something else. */
  async function leaveEditor(pane: Pane, origin: Pane | undefined): Promise<void> {
    const busy = (await runningIn([pane], services)).length > 0;
    if (busy || !panes.isOpen(pane) || pane.sharedShell || pane.shell?.running) return;
    const { activeTab, tabs } = workspaces.active;
    const watched = tabs.some(({ id, focused }) => id === activeTab && focused === pane.id);
    if (watched && origin && panes.find(origin.id)) workspaces.focus(origin.id);
    await services.lifecycle.close([pane]);
  }

  return {
    async 'editor.open'({ path, line, column, shell_id, block_id }, { caller }) {
      const env = await shellSetup.commandEnvironment();
      const directory = await directoryOf(caller, shell_id, block_id);
      const file = locateFile(system, directory, path);
      if (!file) throw new RequestError(404, `There is no file "${path}".`);
      const command = editorCommand(
        system,
        env,
        settings.values['editor.command'],
        { file, line, column },
        caller.kind === 'device',
      );
      if (command.windowed) {
        await launchEditor(system, env, command);
        return { block_id: null };
      }
      const from: Partial<Origin> | undefined = shell_id
        ? originOf(caller, shell_id)
        : block_id && { pane: panes.find(block_id) };
      const pane = services.lifecycle.open({
        view: 'term',
        cwd: from ? directory : pathsOf(system).dirname(file),
        title: pathsOf(system).basename(file),
        command: [command.program, ...command.args],
        size: from?.size ?? DEFAULT_PANE_SIZE,
        place: { workspace: (from?.pane ? workspaces.locate(from.pane.id).workspace : workspaces.active).id },
      });
      workspaces.focus(pane.id);
      pane.shell?.exited.on((code) => {
        if (code === 0) void leaveEditor(pane, from?.pane);
      });
      return { block_id: pane.id };
    },

    async 'editor.locate'({ paths, shell_id, block_id }, { caller }) {
      if (shell_id && originOf(caller, shell_id).shell.remote) return { files: paths.map(() => null) };
      const directory = await directoryOf(caller, shell_id, block_id);
      return { files: paths.map((path) => locateFile(system, directory, path) ?? null) };
    },

    async 'shells.copy'({ id, paths }, { caller, signal }) {
      const { shell, pane } = originOf(caller, id);
      const { remote } = shell;
      if (!remote) return { paths };
      const copies: string[] = [];
      const notice = `copy ${randomUUID()}`;
      const tell = (): void =>
        notices.post(
          notice,
          'info',
          `Copying ${pathsOf(system).basename(paths[copies.length] ?? '')} to ${remote.name}…`,
        );
      const telling = setInterval(tell, SLOW_COPY_MS);
      try {
        for (const path of paths)
          copies.push(await copyTo(system, connections, { remote, path, pane: pane?.id, signal }));
        return { paths: copies };
      } finally {
        clearInterval(telling);
        notices.withdraw(notice);
      }
    },

    'shells.quote'({ id, paths }, { caller }) {
      const { program, remote } = originOf(caller, id).shell;
      return { words: paths.map((path) => quotePath(remote ? { os: 'linux' } : system, program, path)) };
    },
  };
}
