// The parts of the page that a client half may use, taking ids where the page's own take records.
import '../jobs/jobs.css';
import type { ViewsApi } from 'tandem-extension';
import type { JobSummary } from '@shared/api/jobs';
import type { PaneId } from '@shared/ids';
import { useUi } from '../../workbench/workbench';
import { returnKeyboard } from '../jobs/actions';
import { JobOutput } from '../jobs/JobOutput';
import { JobRow } from '../jobs/JobRow';
import type { Activation } from './activation';
import { PrivateTerminal } from './PrivateTerminal';
import { useAgentCommands } from './use-agent-commands';

function useJob(pane: string, key: string): JobSummary | undefined {
  return useUi((state) => state.app.panes[pane as PaneId]?.jobs.find((job) => job.key === key));
}

export function viewsApi(activation: Activation): ViewsApi {
  const { workbench } = activation;
  const leave = (pane: string): void => returnKeyboard(workbench, pane as PaneId);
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
      JobRow({ pane, job: key, current, onOpen }) {
        const job = useJob(pane, key);
        const id = pane as PaneId;
        return (
          job && (
            <JobRow pane={id} job={job} current={current} onOpen={onOpen} onKeyboardLost={() => leave(id)} />
          )
        );
      },
      JobOutput({ pane, job: key, showing }) {
        const job = useJob(pane, key);
        return job && <JobOutput key={key} pane={pane as PaneId} job={job} showing={showing} />;
      },
    },
    useAgentCommands,
    os: workbench.state.app.os,
    returnKeyboard: leave,
  };
}
