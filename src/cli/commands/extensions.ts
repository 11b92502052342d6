// `tandem extensions`, for a Tandem with no window.
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { ExtensionSummary } from '@shared/api/extensions';
import { messageOf } from '@shared/errors';
import { call, type Endpoint, personEndpoint } from '../client/instance';
import { columns, JSON_OPTION, print, printable } from '../print';

function describe({ title, version, state, error }: ExtensionSummary): string {
  return printable(`${title} ${version} is ${state}.${error ? ` It failed: ${error}` : ''}`);
}

/** An error may quote what an extension threw. */
function action(
  work: (owner: Endpoint, argument: string) => Promise<[answer: unknown, text: string]>,
): (this: Command) => Promise<void> {
  return async function () {
    const [answer, text] = await work(personEndpoint('manage extensions'), this.args[0] ?? '').catch(
      (cause: unknown) => {
        throw new Error(printable(messageOf(cause)), { cause });
      },
    );
    print(this.optsWithGlobals(), answer, text);
  };
}

const list = action(async (owner) => {
  const answer = await call(owner, 'extensions.list', {});
  const rows = answer.extensions.map(({ name, version, state, bundled, title, error }) => [
    name,
    version,
    state,
    bundled ? 'bundled' : 'installed',
    error ? `${title} (failed: ${error})` : title,
  ]);
  return [answer, columns([['NAME', 'VERSION', 'STATE', 'SOURCE', 'TITLE'], ...rows])];
});

const install = action(async (owner, folder) => {
  const summary = await call(owner, 'extensions.install', { folder: resolve(folder) });
  return [summary, `${describe(summary)} It runs with your rights.`];
});

const switching = (enabled: boolean): ReturnType<typeof action> =>
  action(async (owner, name) => {
    const summary = await call(owner, 'extensions.switch', { name, enabled });
    if (enabled && summary.state !== 'on') process.exitCode = 1;
    return [summary, describe(summary)];
  });

const remove = action(async (owner, name) => [await call(owner, 'extensions.remove', { name }), 'Removed.']);

export function addExtensionCommands(program: Command): void {
  const extensions = program
    .command('extensions')
    .description('list, install, enable, disable and remove extensions')
    .option(...JSON_OPTION);
  extensions.command('list', { isDefault: true }).description('list them').action(list);
  extensions
    .command('install <folder>')
    .description('copy one from a folder and turn it on, or upgrade it; it runs with your rights')
    .action(install);
  extensions
    .command('enable <name>')
    .description('turn one on, or bring back a bundled one that was removed')
    .action(switching(true));
  extensions.command('disable <name>').description('turn one off').action(switching(false));
  extensions.command('remove <name>').description('remove one').action(remove);
}
