// `tandem ls`, `open`, `close`, `focus`, `rename` and `notify`.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { PaneStatus, type PaneSummary } from '@shared/api/panes';
import { LOCAL } from '@shared/connection';
import { lookUp } from '@shared/look-up';
import { DEFAULT_PROVIDER, KnownProvider } from '@shared/providers';
import { underHome } from '@shared/wording';
import { call, callerEndpoint, type Endpoint } from '../client/instance';
import { paneNamed, shortId } from '../client/naming';
import { findPane, findWorkspace, listPanes, type Targeting, WORKSPACE_OPTION } from '../client/target';
import { columns, JSON_OPTION, print, printable, type Printing } from '../print';

type Options = Printing & Targeting;

interface Opening extends Options {
  title?: string;
  cwd?: string;
  on?: string;
  durable?: boolean;
  agent?: string;
  conversation?: boolean;
  prompt?: string;
  model?: string;
  mode?: string;
  args?: boolean;
  remember: boolean;
  resume?: string;
  worktree?: boolean;
  branch?: string;
  base?: string;
  checkout?: string;
  split?: 'right' | 'down';
  focus?: boolean;
}

/** By id, if the panes are in more than one. An agent sees only its own, and may not ask. */
async function workspaceNames(
  endpoint: Endpoint,
  panes: readonly PaneSummary[],
): Promise<Map<string, string> | undefined> {
  if (new Set(panes.map(({ workspace_id }) => workspace_id)).size < 2) return undefined;
  const { workspaces } = await call(endpoint, 'workspaces.list', {});
  return new Map(workspaces.map(({ workspace_id, name }) => [workspace_id, name]));
}

async function list(options: Options): Promise<void> {
  const endpoint = callerEndpoint();
  const panes = await listPanes(endpoint, options.workspace);
  const names = await workspaceNames(endpoint, panes);
  const rows = panes.map(({ block_id, workspace_id, title, status, cwd, connection }) => [
    shortId(block_id) + (block_id === endpoint.pane ? '*' : ''),
    title,
    status,
    connection === LOCAL ? underHome(homedir(), cwd) : `${connection} ${cwd}`,
    names?.get(workspace_id) ?? '',
  ]);
  const text =
    rows.length > 0
      ? columns([['ID', 'TITLE', 'STATUS', 'DIRECTORY', names ? 'WORKSPACE' : ''], ...rows])
      : 'There are no panes. `tandem open` opens one.';
  print(options, { panes }, text);
}

/** A mode that asks nothing must not come as a surprise. */
async function sayRemembered(
  endpoint: Endpoint,
  pane: PaneSummary,
  given: Opening,
  args: string[],
): Promise<void> {
  if (given.resume !== undefined) return;
  const { options } = await call(endpoint, 'providers.remembered', { cwd: pane.cwd, view: pane.view });
  const kept = lookUp(options, pane.provider ?? '') ?? {};
  const words = [
    given.model === undefined && kept.model && `--model ${kept.model}`,
    given.mode === undefined && kept.mode && `--mode ${kept.mode}`,
    args.length === 0 && given.args !== false && kept.args && `-- ${kept.args.join(' ')}`,
  ].filter(Boolean);
  if (words.length > 0) console.error(printable(`As last chosen in this project: ${words.join(' ')}`));
}

async function open(command: string[], options: Opening): Promise<void> {
  const endpoint = callerEndpoint();
  const {
    title,
    agent,
    prompt,
    model,
    mode,
    remember,
    resume,
    worktree,
    branch,
    base,
    checkout,
    split,
    focus,
  } = options;
  const forAgent = (agent ?? resume) !== undefined;
  const stray = (['prompt', 'conversation', 'model', 'mode'] as const).find(
    (name) => options[name] !== undefined,
  );
  if (stray && !forAgent) throw new Error(`--${stray} needs an agent: name it with --agent.`);
  const panes = await listPanes(endpoint, options.workspace);
  const from = options.pane === undefined ? endpoint.pane : paneNamed(panes, options.pane).block_id;
  if (split && !from) throw new Error('--split needs a pane to split: name it with --pane.');
  const asGiven =
    (options.on ?? LOCAL) !== LOCAL || (options.cwd === undefined && options.pane !== undefined);
  const pane = await call(endpoint, 'panes.create', {
    view: options.conversation ? 'agent' : 'term',
    cwd: asGiven ? options.cwd : resolve(options.cwd ?? ''),
    connection: options.on,
    durable: options.durable,
    [forAgent ? 'args' : 'command']: command.length > 0 ? command : options.args === false ? [] : undefined,
    model,
    mode,
    remember,
    resume,
    provider: agent,
    edge: split && (split === 'down' ? 'bottom' : split),
    title,
    prompt,
    worktree,
    branch,
    base,
    checkout,
    from,
    focus,
    workspace_id:
      options.workspace === undefined ? undefined : await findWorkspace(endpoint, options.workspace),
  });
  if (agent && !endpoint.pane && !options.json) await sayRemembered(endpoint, pane, options, command);
  print(options, pane, pane.block_id);
}

async function close(names: string[], options: Options & { removeWorktree?: boolean }): Promise<void> {
  const wanted = options.pane === undefined ? names : [options.pane, ...names];
  if (wanted.length === 0) throw new Error('Name the panes to close; `tandem ls` lists them.');
  const endpoint = callerEndpoint();
  const panes = await listPanes(endpoint, options.workspace);
  // Every name is checked before any pane is closed.
  for (const { block_id: id, worktree } of new Set(wanted.map((name) => paneNamed(panes, name)))) {
    const answer = await call(endpoint, 'panes.close', { id, remove_worktree: options.removeWorktree });
    const kept = worktree && !answer.worktree?.removed;
    print(
      options,
      { block_id: id, ...answer },
      kept ? `Kept the worktree ${worktree.path}. ${answer.worktree?.reason ?? ''}`.trim() : '',
    );
  }
}

/** The pane that the options name, or else the one that the command runs in. */
async function paneOrOwn(endpoint: Endpoint, { pane, workspace }: Targeting): Promise<string> {
  const id = pane === undefined ? endpoint.pane : (await findPane(endpoint, pane, workspace)).block_id;
  if (!id) throw new Error('This is not a Tandem pane, so name one with --pane; `tandem ls` lists them.');
  return id;
}

async function focusPane(name: string | undefined, options: Options): Promise<void> {
  const endpoint = callerEndpoint();
  const id = await paneOrOwn(endpoint, { ...options, pane: name ?? options.pane });
  print(options, await call(endpoint, 'panes.focus', { id }), '');
}

async function rename(title: string, options: Options): Promise<void> {
  const endpoint = callerEndpoint();
  print(options, await call(endpoint, 'panes.update', { id: await paneOrOwn(endpoint, options), title }), '');
}

async function notify(words: string[], options: Options & { status: PaneStatus }): Promise<void> {
  const endpoint = callerEndpoint();
  const id = await paneOrOwn(endpoint, options);
  const fields = { id, status: options.status, message: words.join(' ') || undefined };
  print(options, await call(endpoint, 'panes.status', fields), '');
}

export function addPaneCommands(program: Command): void {
  program
    .command('ls')
    .description('list the panes; * marks this one')
    .option(...WORKSPACE_OPTION)
    .option(...JSON_OPTION)
    .action(list);
  program
    .command('open')
    .description('open a pane, and print its id')
    .argument(
      '[command...]',
      'a program and its arguments, to run in place of the shell, or more arguments for the agent; put -- before them',
    )
    .option('-t, --title <title>', 'its name, by which other commands can find it')
    .option('-C, --cwd <folder>', "where it starts (default: here, or in --pane's directory)")
    .option(
      '--on <connection>',
      'where it runs, such as user@host or docker://name; --cwd is then a path there',
    )
    .option('--durable', 'keep it running after Tandem quits')
    .option(
      '-a, --agent <agent>',
      `start this agent, already connected: ${KnownProvider.options.join(', ')}, or for a conversation one from the settings`,
    )
    .option('-c, --conversation', 'as a conversation, in place of its text interface')
    .option('--prompt <text>', "that agent's first message")
    .option('-m, --model <model>', "its model; '' leaves that to the agent")
    .option('--mode <mode>', "its permission mode; '' leaves that to the agent")
    .option('--no-args', 'without the arguments that this project remembers')
    .option('--no-remember', 'do not keep the model, mode and arguments for the next launch in this project')
    .option('-r, --resume <id>', 'go on with a conversation that `tandem conversations` lists')
    .option('-w, --worktree', 'start in a new git worktree and branch')
    .option('-b, --branch <name>', 'the name of that branch; implies --worktree')
    .option('--base <base>', "what it starts from (default: the main checkout's branch); implies --worktree")
    .option('--checkout <branch>', 'an existing branch, in place of a new one; implies --worktree')
    .addOption(new Option('--split <side>', 'split a pane, in place of a new tab').choices(['right', 'down']))
    .option('-p, --pane <pane>', 'the pane to split, or whose workspace to use (default: this one)')
    .option(WORKSPACE_OPTION[0], 'open it in the workspace with this name or id')
    .option('--focus', 'give it the keyboard; not for an agent')
    .option(...JSON_OPTION)
    .addHelpText(
      'after',
      `
Examples:
  tandem open -t server -- npm run dev
  tandem open -a ${DEFAULT_PROVIDER} -b fix-login --prompt 'Fix the login test'
  tandem open -a ${DEFAULT_PROVIDER} --mode plan -- --add-dir ../docs`,
    )
    .action(open);
  program
    .command('close')
    .description('close panes, and end what they started')
    .argument('[pane...]', 'titles or ids')
    .option('-p, --pane <pane>', 'the same, as an option')
    .option(...WORKSPACE_OPTION)
    .option('--remove-worktree', 'also remove its worktree, unless that has changes or unmerged commits')
    .option(...JSON_OPTION)
    .action(close);
  program
    .command('focus')
    .description('show a pane, and give it the keyboard')
    .argument('[pane]', 'a title or id')
    .option('-p, --pane <pane>', 'the same, as an option')
    .option(...WORKSPACE_OPTION)
    .option(...JSON_OPTION)
    .action(focusPane);
  program
    .command('rename')
    .description('give a pane a title')
    .argument('<title>', "'' lets it follow its program again")
    .option('-p, --pane <pane>', 'a title or id (default: this pane)')
    .option(...WORKSPACE_OPTION)
    .option(...JSON_OPTION)
    .action(rename);
  program
    .command('notify')
    .description("set a pane's status, and tell the person if it is out of sight")
    .argument('[message...]')
    .addOption(new Option('--status <status>').choices(PaneStatus.options).default('needs_input'))
    .option('-p, --pane <pane>', 'a title or id; only from outside Tandem (default: this pane)')
    .option(...WORKSPACE_OPTION)
    .option(...JSON_OPTION)
    .addHelpText('after', `\nExample:\n  make; tandem notify --status done 'The build is over'`)
    .action(notify);
}
