// The parts of the page that a client half may use.
import type { ViewsApi } from 'tandem-extension';
import type { PaneId } from '@shared/ids';
import { returnKeyboard } from '../../workbench/keyboard';
import type { Activation } from './activation';
import { PrivateTerminal } from './PrivateTerminal';
import { useAgentCommands } from './use-agent-commands';

export function viewsApi(
  activation: Activation,
  { JobRow, JobOutput }: Omit<ViewsApi['views'], 'Terminal'>,
): ViewsApi {
  const { workbench } = activation;

  return {
    views: {
      Terminal: ({ onEnded, onMissedOutput, ...props }) => (
        <PrivateTerminal
          key={props.shell}
          {...props}
          // These two run inside the page's stream, which an extension's error must not break.
          onEnded={(code) => void activation.handler(() => onEnded?.(code))()}
          onMissedOutput={() => void activation.handler(() => onMissedOutput?.())()}
        />
      ),
      JobRow,
      JobOutput,
    },
    useAgentCommands,
    os: workbench.state.app.os,
    returnKeyboard: (pane) => returnKeyboard(workbench, pane as PaneId),
  };
}
