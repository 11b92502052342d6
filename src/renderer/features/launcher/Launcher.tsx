// The "New agent" dialog. It opens on the first message with the last choices made, so Enter alone starts one.
import './launcher.css';
import { Anchor, Folder, GitBranch, Power } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { WorktreeSummary } from '@shared/api/worktrees';
import { canOutliveQuit } from '@shared/connection';
import type { PaneState } from '@shared/state';
import { onEnter } from '../../ui/ime';
import { Options } from '../../ui/Options';
import { currentWorkspace, localFolder, shortPath } from '../../workbench/current';
import { FormDialog } from '../../workbench/dialogs/FormDialog';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { chosenAgent } from './agent';
import { attemptsOf, ONE_ATTEMPT } from './attempts';
import { AttemptsRow } from './AttemptsRow';
import { branchFields, BranchRows } from './BranchRows';
import { ASSUMED, plainMessage, type Source, useProviders, useSource } from './lookups';
import { draft, lastChoices, rememberChoices, saveDraft } from './memory';
import { OptionsRow } from './OptionsRow';
import { PastConversations } from './PastConversations';
import { FolderRow, paneFields, PlaceRow, Tabs, ViewRow } from './rows';
import { useOptions } from './use-options';

interface Props {
  from: PaneState | undefined;
  /** The agent starts in this worktree, and there is no folder to choose. */
  within?: WorktreeSummary;
  /** It opens on the past conversations. */
  resuming?: boolean;
}

function aboutWorktree(source: Source | undefined, chosen: boolean): string {
  if (source?.problem) return source.problem;
  if (!chosen) return 'It edits the files in this folder, as you do.';
  return 'Its own checkout and branch, without your uncommitted changes.';
}

export function Launcher({ from, within, resuming = false }: Props): ReactNode {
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
  const [attempts, setAttempts] = useState(ONE_ATTEMPT);
  const [past, setPast] = useState(resuming);
  /** The attempts that have started, so that trying again after a failure starts only the rest. */
  const started = useRef({
    task: crypto.getRandomValues(new Uint32Array(2)).join('-'),
    names: new Set<string>(),
  });
  const cwd = folder.trim();
  const source = useSource(cwd);
  const providers = useProviders();
  const { provider, conversation } = chosenAgent(providers, choices);
  const options = useOptions(within?.path ?? cwd, conversation);
  const durable = choices.durable ?? app.settings.values['shell.durable'];

  const start = async (): Promise<void> => {
    // An answer about some other folder must not put an agent in the person's own checkout.
    const worktree = choices.worktree && !(source?.problem && source.folder === cwd);
    // Enter can come before the list does, and the agent that was used last may be one from the settings.
    const listed =
      providers === ASSUMED ? (await workbench.client.call('providers.list', {})).providers : providers;
    const agent = chosenAgent(listed, choices);
    const fields = branchFields(source?.start, branching);
    const several = worktree && !within && !fields.checkout;
    const all = agent.provider ? attemptsOf(agent.provider, listed, several ? attempts : ONE_ATTEMPT) : [];
    const { task, names } = started.current;
    for (const { provider: one, name } of all.filter((each) => !names.has(each.name))) {
      const branch = fields.branch && names.size > 0 ? `${fields.branch}-${names.size + 1}` : fields.branch;
      const model = all.length > 1 ? attempts.models[name] : undefined;
      await workbench.client.call('panes.create', {
        ...paneFields(workbench, chosenAgent(listed, { ...choices, provider: one.id }), choices, neighbour),
        ...options.toSend(one.id),
        // One attempt's model is no choice for the project.
        ...(model !== undefined && { model, remember: false }),
        prompt: prompt.trim() || undefined,
        ...(within
          ? { worktree_id: within.id, workspace_id: within.workspace_id }
          : { cwd, worktree, ...(worktree && { ...fields, branch }) }),
        task: all.length > 1 ? task : undefined,
        focus: names.size === 0,
      });
      names.add(name);
    }
    rememberChoices({ ...choices, provider: agent.provider?.id });
    saveDraft('');
  };
  const inWorktree = choices.worktree && !source?.problem;
  const choosing = { choices, onChoose: setChoices };
  const head = <Tabs past={past} onSwitch={() => setPast(!past)} />;
  const folderRow = !within && <FolderRow folder={folder} onChange={setFolder} />;
  if (past)
    return (
      <PastConversations cwd={within?.path ?? cwd} providers={providers} neighbour={neighbour} {...choosing}>
        {head}
        {folderRow}
      </PastConversations>
    );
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
      {head}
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
      {folderRow}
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
      {provider && inWorktree && !within && !branchFields(source?.start, branching).checkout && (
        <AttemptsRow
          chosen={provider}
          providers={providers}
          options={options}
          value={attempts}
          onChange={setAttempts}
        />
      )}
      {provider && <OptionsRow provider={provider} options={options} />}
      <ViewRow agent={{ provider, conversation }} {...choosing} />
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
      <PlaceRow neighbour={neighbour} {...choosing} />
    </FormDialog>
  );
}
