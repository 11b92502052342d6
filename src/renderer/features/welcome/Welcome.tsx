// The introduction of a first run. It sits beside a live terminal, so that each thing can be tried as it is read.
import './welcome.css';
import { Bot, Columns2, FolderOpen, type LucideIcon, PanelBottom, Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CommandId } from '@shared/commands';
import { KnownProvider, providerName } from '@shared/providers';
import { CommandButton, Shortcut } from '../../workbench/commands/CommandButton';
import { currentPane } from '../../workbench/current';
import { useUi, useWorkbench, type Workbench } from '../../workbench/workbench';

function Step({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
}): ReactNode {
  return (
    <li>
      <Icon />
      <h3>{title}</h3>
      {children}
    </li>
  );
}

function Try({ command, children }: { command: CommandId; children: string }): ReactNode {
  return (
    <div className="welcome-try">
      <CommandButton command={command} className="button small">
        {children}
      </CommandButton>
      <Shortcut command={command} />
    </div>
  );
}

/** Makes the same calls as an agent would, on the focused pane. */
async function actAsAgent({ client, state }: Workbench): Promise<void> {
  const pane = currentPane(state.app) ?? {
    id: (await client.call('panes.create', { view: 'term', focus: true })).block_id,
  };
  await client.call('panes.update', { id: pane.id, drawer_open: true });
  const { shell_id } = await client.call('ptyshell.create', { agent_block_id: pane.id });
  const typing = { agent_block_id: pane.id, shell_id, text: 'echo An agent typed this', keys: ['enter'] };
  const { error } = await client.call('ptyshell.input', typing);
  if (error) throw new Error(error);
}

export function Welcome(): ReactNode {
  const workbench = useWorkbench();
  if (useUi((state) => state.app.welcomed)) return null;
  return (
    <aside className="welcome" aria-label="Introduction">
      <h2>Welcome to Tandem</h2>
      <ol>
        <Step icon={FolderOpen} title="Open a project">
          <p>
            Or type <code>tandem .</code> in its folder.
          </p>
          <Try command="project.open">Open folder</Try>
        </Step>
        <Step icon={Columns2} title="Split">
          <p>Put panes side by side. Drag one by its title to move it.</p>
          <Try command="pane.splitRight">Split right</Try>
        </Step>
        <Step icon={PanelBottom} title="Open the drawer">
          <p>Under each pane is a shell that you share with its agent.</p>
          <Try command="drawer.toggle">Open drawer</Try>
        </Step>
        <Step icon={Bot} title="Connect an agent">
          <p>
            Let{' '}
            {new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(
              KnownProvider.options.map(providerName),
            )}{' '}
            use that shell.
          </p>
          <div className="welcome-try">
            <CommandButton command="agent.connect" className="button small">
              Connect
            </CommandButton>
            <CommandButton command="agent.new" className="button small">
              New agent
            </CommandButton>
            <button
              className="button small"
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => void workbench.attempt(actAsAgent(workbench))}
            >
              Show me
            </button>
          </div>
        </Step>
        <Step icon={Smartphone} title="Pair a phone">
          <p>Scan a code to watch from anywhere on your network.</p>
          <Try command="phone.pair">Show the code</Try>
        </Step>
      </ol>
      <div className="welcome-footer">
        <span className="muted">
          <Shortcut command="palette.open" /> for more
        </span>
        <button
          className="button primary"
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => workbench.act('app.welcome', { show: false })}
        >
          Got it
        </button>
      </div>
    </aside>
  );
}
