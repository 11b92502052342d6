// The "New agent" dialog. It opens on the first message with the last choices made, so Enter alone starts one.
import './launcher.css';
import { range } from 'es-toolkit';
import {
  Anchor,
  AppWindow,
  Columns2,
  Folder,
  GitBranch,
  MessagesSquare,
  Power,
  SquareTerminal,
} from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { WorktreeSummary } from '@shared/api/worktrees';
import { canOutliveQuit } from '@shared/connection';
import type { PaneState } from '@shared/state';
import { onEnter } from '../../ui/ime';
import { Options } from '../../ui/Options';
import { currentWorkspace, localFolder, paneSelector, shortPath } from '../../workbench/current';
import { BrowseButton } from '../../workbench/dialogs/BrowseButton';
import { FormDialog } from '../../workbench/dialogs/FormDialog';
import { estimateSize } from '../../workbench/terminal/estimate';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { aboutView, chosenAgent } from './agent';
import { type Attempts, AttemptsRow } from './AttemptsRow';
import { branchFields, BranchRows } from './BranchRows';
import { ASSUMED, plainMessage, type Source, useProviders, useSource } from './lookups';
import { draft, lastChoices, rememberChoices, saveDraft } from './memory';

function aboutWorktree(source: Source | undefined, chosen: boolean): string {
  if (source?.problem) return source.problem;
  if (!chosen) return 'It edits the files in this folder, as you do.';
  return 'Its own checkout and branch, without your uncommitted changes.';
}

/** With `within`, the agent starts in that worktree, and there is no folder to choose. */
export function Launcher({
  from,
  within,
}: {
  from: PaneState | undefined;
  within?: WorktreeSummary;
}): ReactNode {
  const workbench = useWorkbench();
  const { app } = workbench.state;
  const neighbour = useUi((state) => from && state.app.panes[from.id]);
  const [choices, setChoices] = useState(() => {
    const last = lastChoices();
    // An agent's worktree is in use, so the next agent gets one of its own unless the person says otherwise.
    return { ...last, worktree: last.worktree || Boolean(from?.worktree && from.provider) };
  });
  const [prompt, setPrompt] = useState(draft);
  // A new worktree is made from the main checkout, whichever one the pane is in.
  const main = choices.worktree ? from?.worktree?.repository : undefined;
  const [folder, setFolder] = useState(
    shortPath(app, main ?? localFolder(from) ?? currentWorkspace(app)?.folder ?? app.home),
  );
  const [branching, setBranching] = useState({ branch: '', base: '' });
  const [attempts, setAttempts] = useState<Attempts>({ times: 1, also: [] });
  /** The attempts that have started, so that trying again after a failure starts only the rest. */
  const started = useRef({
    task: crypto.getRandomValues(new Uint32Array(2)).join('-'),
    names: new Set<string>(),
  });
  const cwd = folder.trim();
  const source = useSource(cwd);
  const providers = useProviders();
  const { provider, conversation } = chosenAgent(providers, choices);
  const beside = choices.beside ? neighbour : undefined;
  const durable = choices.durable ?? app.settings.values['shell.durable'];

  const start = async (): Promise<void> => {
    // An answer about some other folder must not put an agent in the person's own checkout.
    const worktree = choices.worktree && !(source?.problem && source.folder === cwd);
    const size = beside
      ? estimateSize(workbench, paneSelector(beside), { width: 0.5, height: 1 })
      : estimateSize(workbench);
    // Enter can come before the list does, and the agent that was used last may be one from the settings.
    const listed =
      providers === ASSUMED ? (await workbench.client.call('providers.list', {})).providers : providers;
    const agent = chosenAgent(listed, choices);
    const fields = branchFields(source?.start, branching);
    const several = worktree && !within && !fields.checkout;
    const others = several ? attempts.also.filter((id) => id !== agent.provider?.id) : [];
    const all = [agent, ...others.map((id) => chosenAgent(listed, { ...choices, provider: id }))].flatMap(
      (one) =>
        range(several ? attempts.times : 1).map((time) => ({ ...one, name: `${one.provider?.id} ${time}` })),
    );
    const { task, names } = started.current;
    for (const one of all.filter(({ name }) => !names.has(name))) {
      const branch = fields.branch && names.size > 0 ? `${fields.branch}-${names.size + 1}` : fields.branch;
      await workbench.client.call('panes.create', {
        view: one.conversation ? 'agent' : 'term',
        provider: one.provider?.id,
        prompt: prompt.trim() || undefined,
        ...(within
          ? { worktree_id: within.id, workspace_id: within.workspace_id }
          : { cwd, worktree, ...(worktree && { ...fields, branch }) }),
        task: all.length > 1 ? task : undefined,
        from: neighbour?.id,
        edge: beside && 'right',
        focus: names.size === 0,
        ...(one.conversation ? {} : { ...size, durable: choices.durable }),
      });
      names.add(one.name);
    }
    rememberChoices({ ...choices, provider: agent.provider?.id });
    saveDraft('');
  };
  const inWorktree = choices.worktree && !source?.problem;
  return (
    <FormDialog
      title={within ? `New agent on ${within.branch}` : 'New agent'}
      className="launcher"
      action="Start"
      hint={
        <>
          <kbd>Enter</kbd> starts · <kbd>Shift+Enter</kbd> adds a line
        </>
      }
      explain={plainMessage}
      onSubmit={start}
    >
      <Options
        label="Agent"
        options={providers.map(({ id, name, found }) => ({
          value: id,
          label: name,
          note: found ? undefined : 'Not installed',
        }))}
        chosen={provider?.id}
        onChoose={(id) => setChoices({ ...choices, provider: id })}
        about={
          provider?.found === false &&
          (provider.install ? (
            <>
              To install it, run <code>{provider.install}</code>
            </>
          ) : (
            'Its command, from the agents.acp setting, is not on your PATH.'
          ))
        }
      />
      <label className="form-row">
        <span>First message</span>
        <textarea
          className="field"
          data-autofocus
          placeholder="What should it do? (optional)"
          value={prompt}
          onFocus={(event) => event.target.setSelectionRange(prompt.length, prompt.length)}
          onKeyDown={onEnter((event) => event.currentTarget.form?.requestSubmit())}
          onChange={(event) => {
            setPrompt(event.target.value);
            saveDraft(event.target.value);
          }}
        />
      </label>
      <div className="form-row" hidden={within !== undefined}>
        <label htmlFor="launcher-folder">Folder</label>
        <div className="field-row">
          <input
            id="launcher-folder"
            className="field"
            required
            pattern=".*\S.*"
            spellCheck={false}
            value={folder}
            onChange={(event) => setFolder(event.target.value)}
          />
          <BrowseButton onChoose={setFolder} />
        </div>
      </div>
      {!within && (
        <Options
          label="Work in"
          options={[
            { value: false, label: 'This folder', icon: Folder },
            { value: true, label: 'A new git worktree', icon: GitBranch, disabled: Boolean(source?.problem) },
          ]}
          chosen={inWorktree}
          onChoose={(worktree) => setChoices({ ...choices, worktree })}
          about={aboutWorktree(source, inWorktree)}
        />
      )}
      {inWorktree && !within && (
        <BranchRows start={source?.start} value={branching} onChange={setBranching} />
      )}
      {inWorktree && !within && !branchFields(source?.start, branching).checkout && (
        <AttemptsRow
          others={providers.filter(({ id, found }) => found && id !== provider?.id)}
          value={attempts}
          onChange={setAttempts}
        />
      )}
      <Options
        label="Show as"
        options={[
          {
            value: false,
            label: 'Text interface',
            icon: SquareTerminal,
            disabled: !provider?.text_interface,
          },
          { value: true, label: 'Conversation', icon: MessagesSquare, disabled: !provider?.conversation },
        ]}
        chosen={conversation}
        onChoose={(value) => setChoices({ ...choices, conversation: value })}
        about={aboutView({ provider, conversation })}
      />
      {canOutliveQuit(app.os, undefined) && (
        <Options
          label="At quit"
          options={[
            { value: false, label: 'End it', icon: Power },
            { value: true, label: 'Keep running', icon: Anchor, disabled: conversation },
          ]}
          chosen={durable && !conversation}
          onChoose={(value) => setChoices({ ...choices, durable: value })}
        />
      )}
      <Options
        label="Open"
        options={[
          { value: false, label: 'In a new tab', icon: AppWindow },
          { value: true, label: 'Beside this pane', icon: Columns2, disabled: !neighbour },
        ]}
        chosen={beside !== undefined}
        onChoose={(value) => setChoices({ ...choices, beside: value })}
      />
    </FormDialog>
  );
}
