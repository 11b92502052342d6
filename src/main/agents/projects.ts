// The project that a folder belongs to, and the options with which each provider was last launched there.
import { realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { RequestError } from '@shared/errors';
import type { LaunchOptions } from '@shared/launch';
import { lookUp } from '@shared/look-up';
import { PROVIDERS } from '@shared/providers';
import { unlessRefused } from '@system/errors';
import { gitFolderOf } from '../workspace/panes/git-branches';

/** The CLIs know a folder by its real path. */
export const realFolder = (folder: string): string =>
  unlessRefused(() => realpathSync.native(folder)) ?? folder;

/** The main checkout of the folder's repository, or else the folder. */
export function projectOf(folder: string): string {
  const real = realFolder(folder);
  const git = gitFolderOf(real)?.replace(/[/\\]worktrees[/\\][^/\\]+$/, '');
  return git === undefined ? real : basename(git) === '.git' ? dirname(git) : git;
}

/** What is left out of `given` stays as it was `before`, and an empty value leaves the choice to the agent. */
export function mergedOptions(before: LaunchOptions = {}, given: LaunchOptions): LaunchOptions {
  const { model = before.model, mode = before.mode, args = before.args } = given;
  return { ...(model && { model }), ...(mode && { mode }), ...(args?.length && { args }) };
}

export function checkMode(provider: string, mode: string | undefined): void {
  const facts = lookUp(PROVIDERS, provider);
  if (!mode || !facts || facts.hasOwnModes || facts.modes.some(({ id }) => id === mode)) return;
  const known = facts.modes.map(({ id }) => id).join(', ');
  throw new RequestError(
    400,
    `mode: ${facts.name} has no mode ${JSON.stringify(mode)}; choose from ${known}.`,
  );
}
