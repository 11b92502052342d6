// Opening a pane for a caller: where it goes, where it starts, and the worktree that it may need.
import { randomUUID } from 'node:crypto';
import { pick } from 'es-toolkit';
import type { ParsedInput } from '@shared/api';
import { LOCAL } from '@shared/connection';
import { RequestError } from '@shared/errors';
import { DEFAULT_PANE_SIZE } from '@shared/size';
import type { Workspace } from '@shared/state';
import { actorOf, type Caller } from '../../access/credentials';
import { listingOf } from '../../agents/providers/catalog';
import { holdsAgents } from '../../work/set-ups';
import { folderGone } from '../../workspace/panes/folders';
import type { PaneRequest } from '../../workspace/panes/lifecycle';
import type { Pane } from '../../workspace/panes/pane';
import type { Place } from '../../workspace/panes/workspaces';
import type { Uses } from '../services';
import { checkAgentFields, optionsOf, pastOf } from './agent-request';
import { checkedConnection, consentToStart } from './consent';
import { directoryField } from './fields';
import type { Call } from './handler';

export type OpeningServices = Uses<
  | 'access'
  | 'connections'
  | 'consent'
  | 'conversations'
  | 'durables'
  | 'lifecycle'
  | 'panes'
  | 'past'
  | 'store'
  | 'settings'
  | 'shellSetup'
  | 'system'
  | 'teamwork'
  | 'tracker'
  | 'workspaces'
  | 'removals'
  | 'work'
  | 'worktreeRecords'
>;

type Request = ParsedInput<'panes.create'>;

const makesWorktree = ({ worktree, branch, base, checkout }: Request): boolean =>
  Boolean(worktree || branch || base || checkout);

function check(input: Request): void {
  if (input.command && input.view !== 'term')
    throw new RequestError(400, 'command: only a terminal pane runs one.');
  if (input.edge && !input.from) throw new RequestError(400, 'from: name the pane to split.');
  if (input.branch && input.checkout)
    throw new RequestError(400, 'checkout: name either a new branch or one that exists.');
  if (input.worktree_id !== undefined && (makesWorktree(input) || input.cwd))
    throw new RequestError(
      400,
      'worktree_id: it says where the pane starts, so leave out cwd and the fields for a new worktree.',
    );
  if (!input.connection || input.connection === LOCAL) return;
  if (makesWorktree(input) || input.worktree_id !== undefined)
    throw new RequestError(400, 'worktree: one can be made only on this machine.');
  if (input.provider !== undefined && input.view === 'term')
    throw new RequestError(
      400,
      'provider: Tandem starts agents only on its own machine; see `tandem machines`.',
    );
}

/** An agent's pane goes into its own workspace, starts where it is, and takes no room from the person's panes. */
function locate(
  services: OpeningServices,
  caller: Caller,
  input: Request,
): { from: Pane | undefined; place: Place; workspace: Workspace } {
  const { access, teamwork, workspaces } = services;
  const opener = caller.kind === 'agent' ? caller.pane : undefined;
  const fromId = input.from ?? opener;
  const from = fromId && access.pane(caller, fromId, input.edge && fromId !== opener ? 'opener' : 'teammate');
  const home = from ? workspaces.locate(from.id).workspace : workspaces.active;
  if (opener && !access.manages(caller)) {
    teamwork.checkRoomToOpen(opener);
    if ((input.workspace_id ?? home.id) !== home.id)
      throw new RequestError(403, 'An agent opens panes only in its own workspace.');
  }
  const workspace = input.workspace_id ? workspaces.get(input.workspace_id) : home;
  return {
    from,
    place: from && input.edge ? { beside: from.id, edge: input.edge } : { workspace: workspace.id },
    workspace,
  };
}

/** Where a pane starts if it is not told. When that has gone, only a shell for the person starts somewhere else. */
function inheritedFolder(services: OpeningServices, caller: Caller, input: Request, local: boolean): string {
  const { system, panes } = services;
  const { from, workspace } = locate(services, caller, input);
  const wanted = from?.record.cwd ?? workspace.folder;
  if (system.canEnter(wanted)) return wanted;
  if (local && (input.provider ?? input.command ?? input.prompt) !== undefined) throw folderGone(wanted);
  return from ? panes.directoryOf(from) : system.home;
}

export async function openPane(services: OpeningServices, call: Call, asked: Request): Promise<Pane> {
  const { caller } = call;
  const {
    conversations,
    system,
    shellSetup,
    lifecycle,
    settings,
    tracker,
    work,
    workspaces,
    worktreeRecords,
  } = services;
  checkAgentFields(caller, asked);
  const past = await pastOf(services, asked);
  const input = { ...asked, provider: past?.provider ?? asked.provider };
  check(input);
  const connection = await checkedConnection(services, caller, input.connection);
  if (input.view === 'agent' && input.provider !== undefined) listingOf(settings.values, input.provider);
  const durable = await services.durables.decide(input.view, connection, input.durable);
  const { from, workspace } = locate(services, caller, input);
  const wish = input.command ? `running ${JSON.stringify(input.command)}` : 'with a shell';
  const consented = await consentToStart(
    services,
    call,
    connection,
    `It wants to open a pane there, ${wish}.`,
  );
  if (connection) await services.connections.check(connection);
  const program = input.view === 'term' && !connection ? (input.provider ?? input.command?.[0]) : undefined;
  if (program !== undefined) await shellSetup.environmentWith(program);
  if (from) await tracker.refresh(from);
  const named = input.worktree_id === undefined ? undefined : worktreeRecords.get(input.worktree_id);
  if (named && !system.canEnter(named.path)) throw folderGone(named.path);
  const cwd =
    past?.cwd ??
    named?.path ??
    (input.cwd && !connection
      ? directoryField(system, 'cwd', input.cwd)
      : inheritedFolder(services, caller, input, !connection));
  const { launch, remember } = optionsOf(services, caller, input, cwd, past);
  const { branch, base, checkout } = input;
  const hint = input.title || input.prompt || input.provider;
  const made = makesWorktree(input)
    ? await work.make(
        { from: cwd, branch, base, checkout, hint, workspace: workspace.id },
        { ...pick(input, ['task', 'provider']), model: launch.model },
      )
    : undefined;
  const own = made?.worktree ?? named ?? (past && worktreeRecords.holding(cwd));
  const around = own ?? (connection ? undefined : worktreeRecords.holding(cwd));
  if (around) work.requireUsable(around);
  // A person's own shell starts at once, so that they can look around.
  const automatic = input.view === 'agent' || input.provider !== undefined || input.command !== undefined;
  const open = (resumed?: PaneRequest['past']): Pane => {
    if (input.resume !== undefined) services.past.requireFree(input.resume);
    return lifecycle.open({
      ...input,
      subject: past?.title,
      launch,
      past: resumed,
      cwd: made?.cwd ?? cwd,
      remote: connection && {
        connection,
        cwd: input.cwd || (from?.record.connection === connection.name ? from.cwd : undefined),
      },
      durable,
      // Closing a pane can remove its worktree, so an agent's pane has only one that was made for it.
      worktree:
        own && (made || caller.kind !== 'agent') ? pick(own, ['path', 'repository', 'branch']) : undefined,
      waiting: automatic && around !== undefined && holdsAgents(around),
      openedBy: caller.kind === 'agent' ? caller.pane : undefined,
      size: { rows: input.rows ?? DEFAULT_PANE_SIZE.rows, cols: input.cols ?? DEFAULT_PANE_SIZE.cols },
      // Asked again, since panes and rights may have changed while git worked.
      place: locate(services, caller, input).place,
    });
  };
  try {
    const pane =
      past && input.view === 'agent'
        ? await services.past.showing(past, open)
        : open(past && pick(past, ['conversationId', 'private']));
    consented(pane.id);
    remember();
    if (past && input.view === 'agent') services.panes.folders.check(pane);
    // A kept conversation stays in the mode that it was last in, unless another is asked for.
    const mode = past?.kept ? input.mode : launch.mode;
    if (input.view === 'agent' && mode) conversations.of(pane).profile.startIn(mode);
    if (input.view === 'agent' && input.prompt?.trim())
      conversations.of(pane).send({ message_id: randomUUID(), text: input.prompt, by: actorOf(caller) });
    if (input.focus && (caller.kind !== 'agent' || services.access.manages(caller)))
      workspaces.focus(pane.id);
    return pane;
  } catch (error) {
    if (made) await services.removals.remove(made.worktree);
    throw error;
  }
}
