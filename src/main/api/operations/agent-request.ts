// The fields of a request for a pane that concern its agent: the conversation to resume, and the options to launch with.
import { pick } from 'es-toolkit';
import type { ParsedInput } from '@shared/api';
import { RequestError } from '@shared/errors';
import type { LaunchOptions } from '@shared/launch';
import { lookUp } from '@shared/look-up';
import { providerName } from '@shared/providers';
import type { Caller } from '../../access/credentials';
import type { Past } from '../../agents/past/past';
import { checkMode, mergedOptions, projectOf } from '../../agents/projects';
import { folderGone } from '../../workspace/panes/folders';
import type { Uses } from '../services';

type Request = ParsedInput<'panes.create'>;

const OPTIONS = ['model', 'mode', 'args'] as const;
/** They could loosen what the person allows an agent, or show it a conversation that is not its own. */
const FOR_A_PERSON = ['mode', 'args', 'resume'] as const;
const NOT_WITH_RESUME = ['command', 'worktree', 'branch', 'base', 'checkout', 'worktree_id'] as const;

export function checkAgentFields(caller: Caller, input: Request): void {
  const withheld = caller.kind === 'agent' && FOR_A_PERSON.find((field) => input[field] !== undefined);
  if (withheld) throw new RequestError(403, `${withheld}: only a person chooses that.`);
  const option = OPTIONS.find((field) => input[field]?.length);
  if (option && (input.provider ?? input.resume) === undefined)
    throw new RequestError(400, `${option}: name the provider that it is for.`);
  const clash = input.resume !== undefined && NOT_WITH_RESUME.find((field) => input[field]);
  if (clash)
    throw new RequestError(400, `resume: a conversation goes on in its own folder, so leave out ${clash}.`);
}

export async function pastOf(
  { past, system, workspaces }: Uses<'past' | 'system' | 'workspaces'>,
  { resume, provider, view, cwd }: Request,
): Promise<Past | undefined> {
  if (resume === undefined) return undefined;
  const found = await past.find(resume, provider, cwd ?? workspaces.active.folder);
  if (view === 'term' && !found.found)
    throw new RequestError(
      409,
      `resume: ${providerName(found.provider)} has no record of it. Open it as a conversation.`,
    );
  // A kept transcript can be read wherever it was held. Its pane says that nothing can start there.
  if (!system.canEnter(found.cwd) && (view === 'term' || !found.kept)) throw folderGone(found.cwd);
  return found;
}

/** The options for the pane, and what to call once it has been opened with them. */
export function optionsOf(
  { store }: Uses<'store'>,
  caller: Caller,
  input: Request,
  cwd: string,
  past: Past | undefined,
): { launch: LaunchOptions; remember: () => void } {
  const [{ provider }, given] = [input, pick(input, OPTIONS)];
  if (provider === undefined || caller.kind === 'agent')
    return { launch: mergedOptions({}, given), remember() {} };
  const project = projectOf(cwd);
  const remembered = lookUp(store.launches.of(project, input.view), provider);
  // A conversation goes on as it was, and never in a looser mode that some other launch chose.
  const before = past ? { ...past.launch, ...(input.view === 'term' && { args: [] }) } : remembered;
  checkMode(provider, given.mode);
  return {
    launch: mergedOptions(before, given),
    remember() {
      if (input.remember && OPTIONS.some((field) => given[field] !== undefined))
        store.launches.save(project, provider, input.view, mergedOptions(remembered, given));
    },
  };
}
