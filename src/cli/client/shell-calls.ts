// The same five calls on a shell, whether it is the caller's own shared shell or one in another pane.
import type { Input, Output } from '@shared/api';
import type { PaneSummary } from '@shared/api/panes';
import { call, type Endpoint } from './instance';

type Verb = 'run' | 'wait' | 'input' | 'read' | 'screen';

export type ShellCalls = {
  [V in Verb]: (
    input: Omit<Input<`shells.${V}`>, 'id'>,
    signal?: AbortSignal,
  ) => Promise<Output<`shells.${V}`>>;
};

/** For the caller's own shared shell, which needs no approval. */
export function ownShellCalls(endpoint: Endpoint, shell_id: string): ShellCalls {
  return {
    run: (input, signal) => call(endpoint, 'ptyshell.run', { ...input, shell_id }, signal),
    wait: (input, signal) => call(endpoint, 'ptyshell.wait', { ...input, shell_id }, signal),
    input: (input) => call(endpoint, 'ptyshell.input', { ...input, shell_id }),
    read: (input) => call(endpoint, 'ptyshell.read', { ...input, shell_id }),
    screen: (input) => call(endpoint, 'ptyshell.screen', { ...input, shell_id }),
  };
}

export function otherShellCalls(endpoint: Endpoint, id: string): ShellCalls {
  return {
    run: (input, signal) => call(endpoint, 'shells.run', { ...input, id }, signal),
    wait: (input, signal) => call(endpoint, 'shells.wait', { ...input, id }, signal),
    input: (input) => call(endpoint, 'shells.input', { ...input, id }),
    read: (input) => call(endpoint, 'shells.read', { ...input, id }),
    screen: (input) => call(endpoint, 'shells.screen', { ...input, id }),
  };
}

/** A pane's terminal, or its shared shell if `drawer` is set or it has no terminal. */
export function shellOf(pane: PaneSummary, drawer: boolean): string {
  if (pane.view === 'term' && !drawer) return pane.block_id;
  if (!pane.shell_id) throw new Error(`The drawer of ${JSON.stringify(pane.title)} has no shell yet.`);
  return pane.shell_id;
}
