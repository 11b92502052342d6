// What the launcher asks the services while it is open. Neither answer is waited for before it shows.
import { upperFirst } from 'es-toolkit';
import { useEffect, useState } from 'react';
import type { Output } from '@shared/api';
import type { ProviderSummary } from '@shared/api/agents';
import { refusalOf, RequestError } from '@shared/errors';
import { KnownProvider, PROVIDERS } from '@shared/providers';
import { useWorkbench } from '../../workbench/workbench';

/** A pause in typing, so that git is not run for every letter of a path. */
const TYPING_PAUSE_MS = 120;
/** What shows until the services have answered. */
export const ASSUMED = KnownProvider.options.map((id) => ({
  id,
  name: PROVIDERS[id].name,
  install: PROVIDERS[id].install,
  found: true,
  text_interface: true,
  conversation: true,
  modes: [...PROVIDERS[id].modes],
  models: [...(PROVIDERS[id].models ?? [])],
}));

/** An error without the name of the API's field, which means nothing in a dialog. */
export function plainMessage(error: unknown): string {
  const { field, cause } = refusalOf(error);
  return field === 'branch'
    ? `The branch ${cause}`
    : field === 'base' || field === 'model'
      ? `The ${field} ${cause}`
      : upperFirst(cause);
}

/** For a folder that exists, `worktrees.source` gives a 400 only when the folder is in no repository. */
function sourceProblem(error: unknown): string {
  const outside = error instanceof RequestError && error.status === 400 && !refusalOf(error).field;
  return outside ? 'This folder is not in a git repository.' : plainMessage(error);
}

/** Asked again when the window regains focus, since the person may have gone to install one. */
export function useProviders(): ProviderSummary[] {
  const workbench = useWorkbench();
  const [providers, setProviders] = useState<ProviderSummary[]>(ASSUMED);
  useEffect(() => {
    const load = (): void =>
      void workbench.ask('providers.list', {}).then((answer) => answer && setProviders(answer.providers));
    load();
    addEventListener('focus', load);
    return () => removeEventListener('focus', load);
  }, [workbench]);
  return providers;
}

export interface Source {
  /** The folder that this is the answer for. */
  folder: string;
  start?: Output<'worktrees.source'>;
  /** Why no worktree can be made from it. */
  problem?: string;
}

/** The last answer stands until the next arrives, so that the dialog does not flicker during typing. */
export function useSource(folder: string): Source | undefined {
  const { client } = useWorkbench();
  const [source, setSource] = useState<Source>();
  useEffect(() => {
    let wanted = true;
    const look = async (): Promise<void> => {
      const answer = await client.call('worktrees.source', { cwd: folder }).then(
        (start) => ({ start }),
        (error: unknown) => ({ problem: folder ? sourceProblem(error) : 'Choose a folder first.' }),
      );
      if (wanted) setSource({ folder, ...answer });
    };
    const timer = setTimeout(() => void look(), TYPING_PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [client, folder]);
  return source;
}
