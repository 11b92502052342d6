// An agent's operations. They reach its pane's shared shell and no other; any other gets the empty answer,
// which is the same whether or not that shell exists.
import type { ptyshellOperations } from '@shared/api/ptyshell';
import type { Refusal } from '@shared/api/shells';
import { RequestError } from '@shared/errors';
import type { PaneId, ShellId } from '@shared/ids';
import type { Caller } from '../access/credentials';
import { requireLocal } from '../panes/claim';
import { sendAgentInput } from '../shells/agent-input';
import { readLog } from '../shells/read';
import type { Shell } from '../shells/shell';
import type { Context, Handlers } from './handler';

interface Target {
  agent_block_id?: PaneId | undefined;
  shell_id: ShellId;
}

const NOT_YOURS = "That is not this pane's shared shell; call create to get its id.";

const EXPLANATIONS: Record<Refusal, string> = {
  agent_lease: 'An agent is using this shell.',
  human_in_control: 'The person has taken over this shell; wait until they hand it back.',
  human_typing: 'The person is typing in this shell; try again in a moment.',
  draft: 'The person has an unfinished command at the prompt; wait until they run or clear it.',
  sized_by_view: 'The person is looking at this shell, so their view sets its size.',
  not_running: 'The shell has exited; call create for a fresh one.',
  input_full: 'The program is not reading its input, and too much already waits for it.',
};

function paneIdOf(caller: Caller, named: PaneId | undefined): PaneId {
  const id = named ?? (caller.kind === 'agent' ? caller.pane : undefined);
  if (!id)
    throw new RequestError(400, "agent_block_id: is required unless the credential is a pane's token.");
  return id;
}

export function ptyshellHandlers({
  access,
  panes,
  claims,
}: Context): Handlers<keyof typeof ptyshellOperations> {
  function reach(caller: Caller, target: Target): Shell | undefined {
    const pane = paneIdOf(caller, target.agent_block_id);
    if (caller.kind === 'agent' && caller.pane !== pane) return undefined;
    const shell = panes.find(pane)?.sharedShell;
    return shell?.id === target.shell_id ? shell : undefined;
  }

  function mustReach(caller: Caller, target: Target): Shell {
    const shell = reach(caller, target);
    if (!shell) throw new RequestError(404, NOT_YOURS);
    return shell;
  }

  return {
    async 'ptyshell.create'(input, { caller }) {
      requireLocal(input.connection);
      const { shell, warning } = await claims.claim(
        access.pane(caller, paneIdOf(caller, input.agent_block_id)),
        input,
      );
      shell.noteAgentJoined();
      return { shell_id: shell.id, shell: shell.program, warning };
    },

    async 'ptyshell.input'({ text = '', keys = [], ...target }, { caller }) {
      const shell = reach(caller, target);
      if (!shell) return { written: false, error: NOT_YOURS };
      const refused = await sendAgentInput(shell, text, keys);
      if (!refused) return { written: true };
      const { reason, partly } = refused;
      return {
        written: false,
        reason,
        error: `${partly ? 'Only the first part was typed. ' : ''}${EXPLANATIONS[reason]}`,
      };
    },

    'ptyshell.resize'({ rows, cols, ...target }, { caller }) {
      const shell = reach(caller, target);
      if (!shell) return { resized: false, error: NOT_YOURS };
      const reason = shell.resizeAsAgent({ rows, cols });
      return reason ? { resized: false, reason, error: EXPLANATIONS[reason] } : { resized: true };
    },

    'ptyshell.read'(input, { caller }) {
      const output = reach(caller, input)?.output;
      return output ? readLog(output.log, output.size, input) : { content: '', truncated: false, end: 0 };
    },

    'ptyshell.status'(input, { caller }) {
      const shell = reach(caller, input);
      return { running: shell?.running ?? false, exit_code: shell?.output.exitCode };
    },

    'ptyshell.stop': (input, { caller }) => ({ released: reach(caller, input)?.releaseLease() ?? false }),

    'ptyshell.screen': (input, { caller }) => mustReach(caller, input).output.screen.text(input.scrollback),
  };
}
