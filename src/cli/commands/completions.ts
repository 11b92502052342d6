// `tandem completions`. Each shell's script asks the command itself, so the words are never out of date.
import { Argument, type Command, type Option } from 'commander';
import { KnownProvider } from '@shared/providers';
import { call, callerEndpoint } from '../client/instance';
import { printable } from '../print';

/** A Tab must not hang on a Tandem that does. */
const PATIENCE_MS = 1000;

const SCRIPTS = {
  bash: String.raw`_tandem() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    printf -v word %q "$word"
    COMPREPLY+=("$word")
  done < <(tandem complete -- "${'$'}{COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _tandem tandem`,
  zsh: String.raw`#compdef tandem
_tandem() {
  local -a found=(${'$'}{(f)"$(tandem complete -- "${'$'}{(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -U -- "$found[@]"; else _files; fi
}
if [[ $funcstack[1] == _tandem ]]; then _tandem "$@"; else compdef _tandem tandem; fi`,
  fish: `complete -c tandem -f -a '(tandem complete -- (commandline -opc)[2..-1] (commandline -ct | string collect -a) 2>/dev/null; or __fish_complete_path (commandline -ct))'`,
};

/** Workspaces are asked for first: an agent is refused them at once, where listing panes would ask the person. */
async function namesOf(kind: 'pane' | 'workspace'): Promise<string[]> {
  const [endpoint, signal] = [callerEndpoint(), AbortSignal.timeout(PATIENCE_MS)];
  const { workspaces } = await call(endpoint, 'workspaces.list', {}, signal);
  if (kind === 'workspace') return workspaces.map(({ name }) => name);
  return (await call(endpoint, 'panes.list', {}, signal)).panes.map(({ title }) => title);
}

/** A value is known by its choices, or by what the help calls it. */
async function valuesOf(taker: Argument | Option | undefined): Promise<readonly string[]> {
  const name = taker && ('flags' in taker ? /<(\w+)/.exec(taker.flags)?.[1] : taker.name());
  if (name === 'agent') return taker?.argChoices ?? KnownProvider.options;
  return name === 'pane' || name === 'workspace' ? namesOf(name).catch(() => []) : (taker?.argChoices ?? []);
}

async function candidates(
  program: Command,
  before: readonly string[],
  word: string,
): Promise<readonly string[]> {
  let [command, given] = [program, 0];
  let awaited: Option | undefined;
  for (const each of before) {
    if (each === '--') return [];
    const inner = given === 0 && !awaited && command.commands.find((sub) => sub.name() === each);
    if (inner) command = inner;
    else if (!awaited && !each.startsWith('-')) given++;
    awaited = command.options.find(({ long, short, required }) => required && [long, short].includes(each));
  }
  const help = command.createHelp();
  if (awaited) return valuesOf(awaited);
  if (word.startsWith('-')) return help.visibleOptions(command).flatMap(({ long }) => long ?? []);
  const places = command.registeredArguments;
  const subcommands = given === 0 ? help.visibleCommands(command).map((sub) => sub.name()) : [];
  return [...subcommands, ...(await valuesOf(places[given] ?? places.find(({ variadic }) => variadic)))];
}

export function addCompletionCommands(program: Command): void {
  program
    .command('completions')
    .description('print the script that completes these commands, and the names of panes, in a shell')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .addHelpText(
      'after',
      `\nIn ~/.bashrc:  eval "$(tandem completions bash)"\nIn ~/.zshrc, after compinit:  eval "$(tandem completions zsh)"\nIn config.fish:  tandem completions fish | source`,
    )
    .action((shell: keyof typeof SCRIPTS) => console.log(SCRIPTS[shell]));
  program
    .command('complete', { hidden: true })
    .argument('[words...]')
    .action(async (words: string[]) => {
      const word = (words.at(-1) ?? '').replaceAll(/^['"]|\\(?=.)/g, '');
      const all = await candidates(program, words.slice(0, -1), word);
      const found = all
        .map((each) => printable(each).replaceAll(/\s+/g, ' '))
        .filter((each) => each.startsWith(word));
      if (found.length > 0) console.log([...new Set(found)].join('\n'));
      else process.exitCode = 1;
    });
}
