// Opening files in the editor, and quoting paths for a shell.
import type { terminalOperations } from '@shared/api/terminal';
import { RequestError } from '@shared/errors';
import type { ShellId } from '@shared/ids';
import type { Caller } from '../access/credentials';
import { editorCommand } from '../editor/command';
import { launchEditor } from '../editor/launch';
import { locateFile } from '../editor/locate';
import { DEFAULT_PANE_SIZE } from '../panes/panes';
import { shellEnvironment } from '../platform/environment';
import { pathsOf } from '../platform/host';
import { quotePath } from '../platform/paths';
import { currentDirectory } from '../processes/inspect';
import type { Context, Handlers } from './handler';

export function terminalHandlers(context: Context): Handlers<keyof typeof terminalOperations> {
  const { host, access, panes, workspaces, settings } = context;

  async function directoryOf(caller: Caller, id: ShellId | undefined): Promise<string> {
    if (id === undefined) return workspaces.active.folder;
    const { pane, shell } = access.shell(caller, id);
    const known = panes.directoryOf(pane);
    return (shell.pid === undefined ? undefined : await currentDirectory(host, shell.pid)) ?? known;
  }

  return {
    async 'editor.open'({ path, line, column, shell_id }, { caller }) {
      const directory = await directoryOf(caller, shell_id);
      const file = locateFile(host, directory, path);
      if (!file) throw new RequestError(404, `There is no file "${path}".`);
      const env = shellEnvironment(host);
      const command = editorCommand(host, env, settings.values['editor.command'], { file, line, column });
      if (command.windowed) {
        await launchEditor(host, env, command);
        return { block_id: null };
      }
      const from = shell_id && access.shell(caller, shell_id);
      const pane = panes.open({
        view: 'term',
        cwd: from ? directory : pathsOf(host).dirname(file),
        title: pathsOf(host).basename(file),
        command: [command.program, ...command.args],
        size: from?.shell.output.size ?? DEFAULT_PANE_SIZE,
        place: { workspace: (from ? workspaces.locate(from.pane.id).workspace : workspaces.active).id },
      });
      workspaces.focus(pane.id);
      return { block_id: pane.id };
    },

    async 'editor.locate'({ paths, shell_id }, { caller }) {
      const directory = await directoryOf(caller, shell_id);
      return { files: paths.map((path) => locateFile(host, directory, path) ?? null) };
    },

    'shells.quote'({ id, paths }, { caller }) {
      const { program } = access.shell(caller, id).shell;
      return { words: paths.map((path) => quotePath(host, program, path)) };
    },
  };
}
