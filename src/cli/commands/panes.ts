// `tandem ls`, `open`, `close` and `notify`.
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
import { findPane, listPanes } from '../client/target';
import { columns, JSON_OPTION, print, printable, type Printing } from '../print';

interface Opening extends Printing {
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
  pane?: string;
  focus?: boolean;
}

async function list(options: Printing): Promise<void> {
  const endpoint = callerEndpoint();
  const panes = await listPanes(endpoint);
  const rows = panes.map(({ block_id, title, status, cwd, connection }) => [
    shortId(block_id) + (block_id === endpoint.pane ? '*' : ''),
    title,
    status,
    connection === LOCAL ? underHome(homedir(), cwd) : `${connection} ${cwd}`,
  ]);
  const text =
    rows.length > 0
      ? columns([['ID', 'TITLE', 'STATUS', 'DIRECTORY'], ...rows])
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
  const { options } = await call(endpoint, 'providers.remembered', { cwd: pane.cwd });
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
  const panes = await listPanes(endpoint);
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
  });
  if (agent && !endpoint.pane && !options.json) await sayRemembered(endpoint, pane, options, command);
  print(options, pane, pane.block_id);
}

async function close(
  names: string[],
  options: Printing & { pane?: string; removeWorktree?: boolean },
): Promise<void> {
  const wanted = options.pane === undefined ? names : [options.pane, ...names];
  if (wanted.length === 0) throw new Error('Name the panes to close; `tandem ls` lists them.');
  const endpoint = callerEndpoint();
  const panes = await listPanes(endpoint);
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

async function notify(
  words: string[],
  options: Printing & { status: PaneStatus; pane?: string },
): Promise<void> {
  const endpoint = callerEndpoint();
  const id = options.pane === undefined ? endpoint.pane : (await findPane(endpoint, options.pane)).block_id;
  if (!id) throw new Error('This is not a Tandem pane, so name one with --pane; `tandem ls` lists them.');
  const fields = { id, status: options.status, message: words.join(' ') || undefined };
  print(options, await call(endpoint, 'panes.status', fields), '');
}

export function addPaneCommands(program: Command): void {
  program
    .command('ls')
    .description('list the panes; * marks this one')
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
    .option('--focus', 'give it the keyboard; only from outside Tandem')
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
    .option('--remove-worktree', 'also remove its worktree, unless that has changes or unmerged commits')
    .option(...JSON_OPTION)
    .action(close);
  program
    .command('notify')
    .description("set a pane's status, and tell the person if it is out of sight")
    .argument('[message...]')
    .addOption(new Option('--status <status>').choices(PaneStatus.options).default('needs_input'))
    .option('-p, --pane <pane>', 'a title or id; only from outside Tandem (default: this pane)')
    .option(...JSON_OPTION)
    .addHelpText('after', `\nExample:\n  make; tandem notify --status done 'The build is over'`)
    .action(notify);
}
