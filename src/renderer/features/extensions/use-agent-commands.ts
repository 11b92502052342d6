// The page's copy of one stretch of the commands of a pane's agent.
import { useEffect, useMemo, useState } from 'react';
import type { AgentCommand, CommandPage, ViewsApi } from 'tandem-extension';
import type { PaneId } from '@shared/ids';
import { share } from '../../client/share';
import { isConversation } from '../../workbench/current';
import { useUi, useWorkbench } from '../../workbench/workbench';

/** Marks running commands as waiting. An approval does not name its command, but a command that has printed was already allowed. */
function withWaiting(page: CommandPage, asked: 'approval' | 'password'): CommandPage {
  const commands = page.commands.map<AgentCommand>((command) =>
    command.status === 'running' && (asked === 'password' || command.output === '')
      ? { ...command, status: 'waiting' }
      : command,
  );
  const last = commands.find(({ id }) => id === page.newest?.id);
  return { ...page, commands, newest: last ? { id: last.id, status: last.status } : page.newest };
}

export const useAgentCommands: ViewsApi['useAgentCommands'] = (pane, { from, paused = false } = {}) => {
  const workbench = useWorkbench();
  const [held, setHeld] = useState<{ pane: string; page: CommandPage }>();
  useEffect(() => {
    if (paused) return undefined;
    const { client } = workbench;
    const list = workbench.nextViewNumber();
    const stop = client.messages.on((message) => {
      if (message.type !== 'commands' || message.list !== list) return;
      setHeld((before) => {
        const known = new Map(before?.page.commands.map((command) => [command.id, command]));
        const commands = message.page.commands.flatMap<AgentCommand>((sent) =>
          typeof sent === 'number' ? (known.get(sent) ?? []) : share(known.get(sent.id), sent),
        );
        return { pane, page: { ...message.page, commands, from } };
      });
    });
    client.send({ type: 'list', list, pane: pane as PaneId, from });
    return () => {
      stop();
      client.send({ type: 'unlist', list });
    };
  }, [workbench, pane, from, paused]);
  const asked = useUi(({ app }) => {
    const state = app.panes[pane as PaneId];
    if (state?.sharing?.secret) return 'password';
    return state && isConversation(state) && state.approvals.length > 0 ? 'approval' : undefined;
  });
  const page = held?.pane === pane ? held.page : undefined;
  return useMemo(() => (page && asked ? withWaiting(page, asked) : page), [page, asked]);
};
