// The rows that starting an agent and resuming one have in common.
import { AppWindow, Columns2, History, MessagesSquare, SquarePen, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Input } from '@shared/api';
import type { PaneState } from '@shared/state';
import { Options } from '../../ui/Options';
import { paneSelector } from '../../workbench/current';
import { BrowseButton } from '../../workbench/dialogs/BrowseButton';
import { estimateSize } from '../../workbench/terminal/estimate';
import type { Workbench } from '../../workbench/workbench';
import { type Agent, aboutView } from './agent';
import type { Choices } from './memory';

interface Choosing {
  choices: Choices;
  onChoose: (choices: Choices) => void;
}

export function Tabs({ past, onSwitch }: { past: boolean; onSwitch: () => void }): ReactNode {
  const tabs = [
    { label: 'New conversation', Icon: SquarePen, current: !past },
    { label: 'Past conversations', Icon: History, current: past },
  ];
  return (
    <div className="launcher-tabs">
      {tabs.map(({ label, Icon, current }) => (
        <button key={label} type="button" aria-pressed={current} onClick={current ? undefined : onSwitch}>
          <Icon aria-hidden />
          {label}
        </button>
      ))}
    </div>
  );
}

export function FolderRow({
  folder,
  onChange,
}: {
  folder: string;
  onChange: (folder: string) => void;
}): ReactNode {
  return (
    <div className="form-row">
      <label htmlFor="launcher-folder">Folder</label>
      <div className="field-row">
        <input
          id="launcher-folder"
          className="field"
          required
          pattern=".*\S.*"
          spellCheck={false}
          value={folder}
          onChange={(event) => onChange(event.target.value)}
        />
        <BrowseButton onChoose={onChange} />
      </div>
    </div>
  );
}

export function ViewRow({ agent, choices, onChoose }: Choosing & { agent: Agent }): ReactNode {
  return (
    <Options
      label="Show as"
      options={[
        {
          value: false,
          label: 'Text interface',
          icon: SquareTerminal,
          disabled: agent.provider?.text_interface === false,
        },
        { value: true, label: 'Conversation', icon: MessagesSquare },
      ]}
      chosen={agent.conversation}
      onChoose={(conversation) => onChoose({ ...choices, conversation })}
      about={aboutView(agent)}
    />
  );
}

export function PlaceRow({
  neighbour,
  choices,
  onChoose,
}: Choosing & { neighbour: PaneState | undefined }): ReactNode {
  return (
    <Options
      label="Open"
      options={[
        { value: false, label: 'In a new tab', icon: AppWindow },
        { value: true, label: 'Beside this pane', icon: Columns2, disabled: !neighbour },
      ]}
      chosen={choices.beside && neighbour !== undefined}
      onChoose={(beside) => onChoose({ ...choices, beside })}
    />
  );
}

/** What those rows say of the pane. */
export function paneFields(
  workbench: Workbench,
  { provider, conversation }: Agent,
  choices: Choices,
  neighbour: PaneState | undefined,
): Input<'panes.create'> {
  const beside = choices.beside ? neighbour : undefined;
  const size = beside
    ? estimateSize(workbench, paneSelector(beside), { width: 0.5, height: 1 })
    : estimateSize(workbench);
  return {
    view: conversation ? 'agent' : 'term',
    provider: provider?.id,
    from: neighbour?.id,
    edge: beside && 'right',
    ...(conversation ? {} : { ...size, durable: choices.durable }),
  };
}
