// An agent's operations. They reach its pane's shared shell and no other; any other gets the empty answer,
// which is the same whether or not that shell exists.
import type { Output } from '@shared/api';
import type { RunResult } from '@shared/api/commands';
import type { ptyshellOperations } from '@shared/api/ptyshell';
import type { Refusal } from '@shared/api/shells';
import type { Remote } from '@shared/connection';
import { RequestError } from '@shared/errors';
import type { PaneId, ShellId } from '@shared/ids';
import { nextSignal } from '@system/next-signal';
import type { Caller } from '../../access/credentials';
import { readOutput } from '../../terminal/output/read';
import type { Sharing } from '../../terminal/sharing/sharing';
import type { Shell } from '../../terminal/shells/shell';
import { NO_DIRECTORY } from '../../terminal/shells/sources';
import type { Claim, ClaimRequest } from '../../workspace/panes/claim';
import type { Pane } from '../../workspace/panes/pane';
import type { Uses } from '../services';
import { checkedConnection, holdToConsent } from './consent';
import type { Call, Handlers } from './handler';

interface Target {
  agent_block_id?: PaneId | undefined;
  shell_id: ShellId;
}

/** A login script may be slow, or ask something. The shell is given out all the same after this long. */
const START_MS = 10_000;
const NOT_YOURS = "That is not this pane's shared shell; call create to get its id.";

const EXPLANATIONS: Record<Refusal, string> = {
  agent_lease: 'An agent is using this shell.',
  human_in_control: 'The person has taken over this shell; wait until they hand it back.',
  human_typing: 'The person is typing in this shell; try again in a moment.',
  draft: 'The person has an unfinished command at the prompt; wait until they run or clear it.',
  sized_by_view: 'The person is looking at this shell, so their view sets its size.',
  not_running: 'The shell has exited; call create for a fresh one.',
  disconnected: 'That shell is not connected just now; wait until it is ready.',
  input_full: 'The program is not reading its input, and too much already waits for it.',
};

export function paneIdOf(caller: Caller, named: PaneId | undefined): PaneId {
  const id = named ?? (caller.kind === 'agent' ? caller.pane : undefined);
  if (!id)
    throw new RequestError(400, "agent_block_id: is required unless the credential is a pane's token.");
  return id;
}

export async function typeAsAgent(
  sharing: Sharing,
  text = '',
  keys: string[] = [],
  check?: () => void,
): Promise<Output<'ptyshell.input'>> {
  const refused = await sharing.input(text, keys, check);
  if (!refused) return { written: true };
  const { reason, partly } = refused;
  return {
    written: false,
    reason,
    error: `${partly ? 'Only the first part was typed. ' : ''}${EXPLANATIONS[reason]}`,
  };
}

type Names = keyof typeof ptyshellOperations | 'ptyshell.run' | 'ptyshell.wait';

/** Waits until the start script has said which shell it starts, and throws if it could not start one. */
async function awaitStart(shell: Shell): Promise<void> {
  const giveUp = performance.now() + START_MS;
  const starting = (): boolean =>
    shell.running &&
    !shell.state.disconnected &&
    shell.integration?.scripted === true &&
    !shell.integration.found;
  while (starting() && performance.now() < giveUp)
    await nextSignal([shell.changed, shell.stopped], giveUp - performance.now());
  const { exitCode } = shell.output;
  if (exitCode === undefined || !shell.remote) return;
  const said = shell.output.screen.text().lines.findLast(Boolean) ?? `It exited with code ${exitCode}.`;
  throw exitCode === NO_DIRECTORY
    ? new RequestError(400, `cwd: ${said}`)
    : new RequestError(
        500,
        shell.state.disconnected ?? `The shell on ${shell.remote.name} did not start: ${said}`,
      );
}

export function ptyshellHandlers(
  services: Uses<'access' | 'claims' | 'connections' | 'consent' | 'panes' | 'personsCommands' | 'tracker'>,
): Handlers<Names> {
  const { access, panes, claims, consent, personsCommands } = services;

  /** The order is fixed, so that the person is asked only about what could then happen. */
  async function join(
    caller: Caller,
    request: ClaimRequest & Pick<Target, 'agent_block_id'>,
  ): Promise<Claim & { pane: Pane }> {
    const id = paneIdOf(caller, request.agent_block_id);
    const own = caller.kind === 'agent' ? caller.pane : id;
    await checkedConnection(services, caller, request.connection || panes.find(own)?.record.connection);
    const pane = access.pane(caller, id);
    const admit = async (remote: Remote | undefined, subject: ShellId): Promise<void> => {
      const detail = `It wants the pane's shared shell there${request.cwd ? `, in ${request.cwd}` : ''}.`;
      if (caller.kind === 'agent')
        await consent.require({ pane: id, remote, subject }, { detail, asksAgain: true });
    };
    const claim = await claims.claim(pane, { ...request, admit });
    await awaitStart(claim.shell);
    return { ...claim, pane };
  }

  function reach(caller: Caller, target: Target): Claim | undefined {
    const id = paneIdOf(caller, target.agent_block_id);
    if (caller.kind === 'agent' && caller.pane !== id) return undefined;
    const shell = panes.find(id)?.sharedShell;
    const sharing = claims.findSharing(shell);
    return sharing && shell?.id === target.shell_id ? { shell, sharing } : undefined;
  }

  function mustReach(caller: Caller, target: Target): Claim {
    const claim = reach(caller, target);
    if (!claim) throw new RequestError(404, NOT_YOURS);
    return claim;
  }

  /** Adds what the person has run meanwhile, unless the caller has gone and would never read it. */
  async function telling({ signal }: Call, work: Promise<RunResult>): Promise<RunResult> {
    const result = await work;
    const pane = panes.findShell(result.shell_id)?.pane;
    const ids = pane && !signal.aborted ? personsCommands.take(pane) : [];
    if (!pane || ids.length === 0) return result;
    return { ...result, notes: [...personsCommands.notesOn(pane, ids), ...(result.notes ?? [])] };
  }

  return {
    async 'ptyshell.create'(input, { caller }) {
      const { pane, shell, warning } = await join(caller, input);
      shell.noteAgentJoined();
      const { program, connection, standIn } = shell.state;
      const notes = standIn ? [standIn] : undefined;
      return {
        shell_id: shell.id,
        shell: program,
        connection,
        pane_title: services.tracker.titleOf(pane),
        warning,
        notes,
      };
    },

    'ptyshell.input'({ text, keys, ...target }, { caller }) {
      const sharing = reach(caller, target)?.sharing;
      return sharing ? typeAsAgent(sharing, text, keys) : { written: false, error: NOT_YOURS };
    },

    'ptyshell.resize'({ rows, cols, ...target }, { caller }) {
      const shell = reach(caller, target)?.shell;
      if (!shell) return { resized: false, error: NOT_YOURS };
      const reason = shell.resizeAsAgent({ rows, cols });
      return reason ? { resized: false, reason, error: EXPLANATIONS[reason] } : { resized: true };
    },

    'ptyshell.read'(input, { caller }) {
      const output = reach(caller, input)?.shell.output;
      return output ? readOutput(output, input) : { content: '', truncated: false, end: 0 };
    },

    'ptyshell.status'(input, { caller }) {
      const shell = reach(caller, input)?.shell;
      return { running: shell?.running ?? false, exit_code: shell?.output.exitCode };
    },

    'ptyshell.stop': (input, { caller }) => ({
      released: reach(caller, input)?.shell.releaseLease() ?? false,
    }),

    'ptyshell.screen': (input, { caller }) =>
      mustReach(caller, input).shell.output.screen.text(input.scrollback),

    async 'ptyshell.run'({ agent_block_id, shell_id, command, timeout_ms }, call) {
      const { caller, signal } = call;
      if (shell_id)
        return telling(
          call,
          mustReach(caller, { agent_block_id, shell_id }).sharing.run(command, timeout_ms, signal),
        );
      const { pane, shell, sharing } = await join(caller, { agent_block_id });
      const use = { pane: pane.id, remote: shell.remote, subject: shell.id };
      if (caller.kind === 'agent' && shell.remote) await holdToConsent(consent, call, use);
      return telling(call, sharing.run(command, timeout_ms, signal));
    },

    'ptyshell.wait': (input, call) =>
      telling(call, mustReach(call.caller, input).sharing.wait(input, input.timeout_ms, call.signal)),
  };
}
