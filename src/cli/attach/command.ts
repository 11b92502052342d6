// `tandem attach`, and plain `tandem` where there is no display.
import type { Command } from 'commander';
import { isInPane } from '../client/instance';
import { becomesRunning, isRunning } from '../client/running';
import { type Targeting, WORKSPACE_OPTION } from '../client/target';
import { HOME_OPTION, showMachine } from '../commands/machines';
import { confirm } from '../confirm';
import { hasDisplay, openApp, serveInBackground } from '../launch';

/** Loaded on demand, since no other command needs an emulator. */
const attachHere = async (options: Targeting): Promise<void> =>
  (await import('./attach')).attachHere(options);

/** `build` is the folder of the built entry scripts. */
export async function openOrAttach(build: string): Promise<void> {
  if (hasDisplay() || isInPane() || !process.stdin.isTTY || !process.stdout.isTTY) return openApp(build);
  if (await isRunning()) {
    if (await confirm('There is no display, and Tandem is running. Show its panes in this terminal?'))
      await attachHere({});
    return;
  }
  if (
    !(await confirm(
      'There is no display. Start Tandem in the background, and show its panes in this terminal?',
    ))
  )
    return openApp(build);
  const server = serveInBackground(build);
  if (!(await becomesRunning(() => (server.exitCode ?? server.signalCode) === null)))
    throw new Error('Tandem did not start. `tandem serve` says why.');
  await attachHere({});
}

export function addAttachCommand(program: Command, build: string): void {
  program
    .command('attach')
    .description(
      'show a live pane in this terminal or, with a host, add that machine to the window and go there',
    )
    .argument('[host]', '[user@]host[:port], or an alias from your SSH config')
    .option('-p, --pane <pane>', 'the pane with this title or id (default: choose from a list)')
    .option('--drawer', "that pane's drawer")
    .option(...WORKSPACE_OPTION)
    .option(...HOME_OPTION)
    .addHelpText('after', '\nCtrl+] and then d detaches. Ctrl+] and then ? lists the other keys.')
    .action((host: string | undefined, { home, ...target }: Targeting & { home?: string }) => {
      if (host === undefined && home !== undefined)
        throw new Error('--home is for a host. On this machine, set TANDEM_HOME.');
      if (host === undefined) return attachHere(target);
      if (Object.keys(target).length > 0)
        throw new Error(`For one of its panes in this terminal, run: ssh -t ${host} tandem attach`);
      return showMachine(build, host, home);
    });
}
