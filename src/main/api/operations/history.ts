// Stored commands, the text of recent ones, and erasing.
import type { historyOperations } from '@shared/api/history';
import { RequestError } from '@shared/errors';
import { readText } from '../../terminal/output/read';
import { clearHistory, eraseShell } from '../../workspace/history/erase';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function historyHandlers(
  services: Uses<
    | 'access'
    | 'conversations'
    | 'dataFolder'
    | 'history'
    | 'inbox'
    | 'notices'
    | 'panes'
    | 'statuses'
    | 'store'
    | 'subagents'
    | 'system'
    | 'tracker'
  >,
): Handlers<keyof typeof historyOperations> {
  const { access, history } = services;
  return {
    'shells.commands'({ id, last }, { caller }) {
      const { pane } = access.shell(caller, id, 'teammate');
      return access.reading(caller, pane, async () => ({ commands: await history.ofShell(id, last) }));
    },
    async 'shells.commandText'({ id, command_id }, { caller }) {
      const { pane, shell } = access.shell(caller, id, 'teammate');
      const { commands, output } = shell;
      const wanted = command_id !== undefined;
      const command = wanted
        ? history.marked(shell).find((each) => history.idOf(each) === command_id)
        : commands.last;
      if (!command) {
        throw new RequestError(
          404,
          wanted ? 'That command is no longer kept.' : 'Tandem has seen no command run in this shell.',
        );
      }
      const { text, truncated } = await readText(
        output.log,
        output.size,
        command.start,
        command.end ?? output.log.end,
      );
      return access.reading(caller, pane, () => ({ command: command.text, output: text, truncated }));
    },
    async 'shells.erase'({ id }, { caller }) {
      const { pane, shell } = access.shell(caller, id);
      await eraseShell(services, pane, shell);
    },
    'history.search': (search) => history.search(search),
    'history.clear': () => clearHistory(services),
  };
}
