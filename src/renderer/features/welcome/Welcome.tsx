// The introduction of a first run. It sits beside a live terminal, so that each thing can be tried as it is read.
import './welcome.css';
import { FolderOpen, type LucideIcon, MonitorSmartphone, PanelBottom, SquarePen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CommandId } from '@shared/commands';
import { KnownProvider, providerName } from '@shared/providers';
import { CommandButton, Shortcut } from '../../workbench/commands/CommandButton';
import { currentPane, currentWorkspace } from '../../workbench/current';
import { useUi, useWorkbench, type Workbench } from '../../workbench/workbench';

/** More names would not leave the introduction room in a small window. */
const AGENTS = KnownProvider.options.slice(0, 2).map(providerName).join(', ');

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

function Try({
  command,
  look = '',
  children,
}: {
  command: CommandId;
  look?: string;
  children: string;
}): ReactNode {
  return (
    <div className="welcome-try">
      <CommandButton command={command} className={`button ${look}`}>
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
  const inProject = useUi(({ app }) => currentWorkspace(app)?.folder !== app.home);
  if (useUi((state) => state.app.welcomed)) return null;
  return (
    <aside className="welcome" aria-label="Introduction">
      <div>
        <h2>Welcome to Tandem</h2>
        <p className="muted">You and your agents, in one shell.</p>
      </div>
      <ol>
        <Step icon={FolderOpen} title="Open a project">
          <p>
            Or type <code>tandem .</code> in its folder.
          </p>
          <Try command="project.open" look={inProject ? '' : 'primary'}>
            Open project
          </Try>
        </Step>
        <Step icon={SquarePen} title="Start an agent">
          <p>Give a task to {AGENTS} or another. Each can have a worktree of its own.</p>
          <Try command="agent.new" look={inProject ? 'primary' : ''}>
            New agent
          </Try>
        </Step>
        <Step icon={PanelBottom} title="Share a shell">
          <p>An agent works in its pane’s drawer, where you can watch and take over.</p>
          <div className="welcome-try">
            <button
              className="button"
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => void workbench.attempt(actAsAgent(workbench))}
            >
              Show me
            </button>
            <CommandButton command="agent.connect" className="button">
              Connect an agent
            </CommandButton>
          </div>
        </Step>
        <Step icon={MonitorSmartphone} title="Answer from anywhere">
          <p>Watch and reply from a phone or another computer.</p>
          <Try command="phone.pair">Pair a device</Try>
        </Step>
      </ol>
      <div className="welcome-footer">
        <span className="muted">
          <Shortcut command="palette.open" /> for more
        </span>
        <button
          className="button"
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => workbench.act('app.welcome', { show: false })}
        >
          Got it
        </button>
      </div>
    </aside>
  );
}
