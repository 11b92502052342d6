// `tandem machines`, and `tandem attach HOST`.
import type { Command } from 'commander';
import type { Output } from '@shared/api';
import { machineName } from '@shared/api/machines';
import { parseConnection } from '@shared/connection';
import { isRefusal, messageOf, refusalOf } from '@shared/errors';
import { counted } from '@shared/wording';
import { call, type Endpoint, personEndpoint } from '../client/instance';
import { oneNamed, shortId } from '../client/naming';
import { becomesRunning, isRunning } from '../client/running';
import { hasDisplay, openApp } from '../launch';
import { columns, JSON_OPTION, print, printable, type Printing } from '../print';

type Machine = Output<'machines.list'>['machines'][number];

const PURPOSE = 'reach other machines';
const MACHINE_ARGUMENT = ['<machine>', 'its name, or the start of its id'] as const;
export const HOME_OPTION = [
  '--home <folder>',
  "the host's data folder, if that is not the usual one",
] as const;

async function find(owner: Endpoint, wanted: string): Promise<Machine> {
  const { machines } = await call(owner, 'machines.list', {});
  const [only, ...more] = machines.filter(({ connection }) => connection === wanted);
  if (only && more.length === 0) return only;
  return oneNamed(
    'machine',
    machines,
    (machine) => ({ id: machine.id, title: machineName(machine) }),
    wanted,
  );
}

function describe({ problem, panes }: Machine): string {
  const waiting = panes.filter(({ status }) => status === 'needs_input').length;
  return problem ?? `${counted(panes.length, 'pane')}${waiting > 0 ? `, ${waiting} waiting for you` : ''}`;
}

async function list(options: Printing): Promise<void> {
  const { machines } = await call(personEndpoint(PURPOSE), 'machines.list', {});
  const rows = machines.map((each) => [shortId(each.id), machineName(each), each.state, describe(each)]);
  print(
    options,
    { machines },
    rows.length > 0
      ? columns([['ID', 'NAME', 'STATE', ''], ...rows])
      : 'There is no other machine. `tandem machines add HOST` adds one.',
  );
}

async function add(connection: string, home: string | undefined, show: boolean): Promise<[Machine, string]> {
  const { id, machines } = await call(personEndpoint(PURPOSE), 'machines.add', {
    connection,
    home,
    show,
  }).catch((error: unknown) => Promise.reject(new Error(refusalOf(error).cause)));
  const machine = machines.find((each) => each.id === id) as Machine;
  const name = printable(machineName(machine));
  const waits = `Connecting to ${name}. Answer its questions in the window, or with \`tandem approvals\`.`;
  return [machine, machine.state === 'connected' ? `${name} is connected.` : waits];
}

/** `build` is the folder of the built entry scripts. If this starts the app, it lasts as long as that does. */
export async function showMachine(build: string, host: string, home: string | undefined): Promise<void> {
  if (parseConnection(host)?.kind !== 'ssh')
    throw new Error('Name an SSH host, as [user@]host[:port] or an alias from your SSH config.');
  if (!hasDisplay())
    throw new Error(
      `There is no display for the window. For its panes in this terminal, run: ssh -t ${host} tandem attach. For a pane on this machine, use --pane.`,
    );
  if (await isRunning()) {
    console.log((await add(host, home, true))[1]);
    return call(personEndpoint(PURPOSE), 'app.show', {}).then(
      () => undefined,
      (error: unknown) => (isRefusal(error, 409) ? openApp(build) : Promise.reject(error as Error)),
    );
  }
  let open = true;
  const app = openApp(build).finally(() => (open = false));
  if (await becomesRunning(() => open))
    await add(host, home, true).then(
      ([, words]) => console.log(words),
      (error: unknown) => console.error(printable(messageOf(error))),
    );
  return app;
}

export function addMachineCommands(program: Command): void {
  const machines = program
    .command('machines')
    .description("list, add and remove the other machines whose Tandems are shown in this one's window")
    .option(...JSON_OPTION)
    .action(list);
  machines
    .command('add')
    .description('add one, or try a lost one now')
    .argument('<host>', '[user@]host[:port], or an alias from your SSH config')
    .option(...HOME_OPTION)
    .action(async (host: string, { home }: { home?: string }, command: Command) =>
      print(command.optsWithGlobals(), ...(await add(host, home, false))),
    );
  machines
    .command('remove')
    .description('remove one and sign out there, leaving everything on it running')
    .argument(...MACHINE_ARGUMENT)
    .action(async (name: string, _: object, command: Command) => {
      const owner = personEndpoint(PURPOSE);
      const machine = await find(owner, name);
      const answer = await call(owner, 'machines.remove', { id: machine.id });
      print(
        command.optsWithGlobals(),
        answer,
        printable(`Removed ${machineName(machine)}. ${answer.note ?? ''}`.trim()),
      );
    });
}
