// Which pane and shell a command is about.
import type { PaneSummary } from '@shared/api/panes';
import { conversationCalls, converses } from './conversation-calls';
import { call, type Endpoint } from './instance';
import { oneNamed, paneNamed } from './naming';
import { otherShellCalls, ownShellCalls, type ShellCalls, shellOf } from './shell-calls';

export interface Targeting {
  pane?: string | undefined;
  workspace?: string | undefined;
  drawer?: boolean;
}

/** A list that takes longer than this is waiting for an approval. */
const ASKING_MS = 1000;
/** The title of the pane that commands from outside Tandem use, one for each directory. */
const OUTSIDE_TITLE = 'tandem run';

export const WORKSPACE_OPTION = [
  '-W, --workspace <workspace>',
  'only in the workspace with this name or id',
] as const;

export async function findWorkspace(endpoint: Endpoint, name: string): Promise<string> {
  const { workspaces } = await call(endpoint, 'workspaces.list', {});
  return oneNamed('workspace', workspaces, (each) => ({ id: each.workspace_id, title: each.name }), name)
    .workspace_id;
}

/** From inside a pane, the first time, this waits for the person's approval. */
export async function listPanes(endpoint: Endpoint, workspace?: string): Promise<PaneSummary[]> {
  const within = workspace === undefined ? undefined : await findWorkspace(endpoint, workspace);
  const note =
    'Waiting for the person to let this pane work with the others. The question is shown under it.';
  const timer = endpoint.pane ? setTimeout(() => console.error(note), ASKING_MS) : undefined;
  const { panes } = await call(endpoint, 'panes.list', {}).finally(() => clearTimeout(timer));
  return panes.filter(({ workspace_id }) => workspace_id === (within ?? workspace_id));
}

export async function findPane(endpoint: Endpoint, name: string, workspace?: string): Promise<PaneSummary> {
  return paneNamed(await listPanes(endpoint, workspace), name);
}

/** A pane for work that comes from outside Tandem, with its drawer open so that the person can watch. */
export async function openVisiblePane(owner: Endpoint, title: string): Promise<PaneSummary> {
  const { block_id: id } = await call(owner, 'panes.create', { view: 'agent', title, cwd: process.cwd() });
  return call(owner, 'panes.update', { id, drawer_open: true, drawer_ratio: 0.8 });
}

async function outsidePane(owner: Endpoint, start: boolean): Promise<PaneSummary> {
  const known = (await listPanes(owner)).find(
    ({ title, cwd }) => title === OUTSIDE_TITLE && cwd === process.cwd(),
  );
  if (known) return known;
  if (!start) throw new Error('Name a pane with --pane; `tandem ls` lists them.');
  console.error(`This is not a Tandem pane, so commands from here run in a new one, "${OUTSIDE_TITLE}".`);
  return openVisiblePane(owner, OUTSIDE_TITLE);
}

export async function callsOn(
  endpoint: Endpoint,
  pane: PaneSummary,
  drawer = false,
  start = false,
): Promise<ShellCalls> {
  if (converses(pane) && !drawer) return conversationCalls(endpoint, pane);
  const shared = drawer || pane.view !== 'term';
  if (shared && pane.block_id === endpoint.pane) return callsFor(endpoint, {}, start);
  if (shared && start && !endpoint.pane)
    return otherShellCalls(endpoint, (await call(endpoint, 'panes.drawer', { id: pane.block_id })).shell_id);
  return otherShellCalls(endpoint, shellOf(pane, drawer));
}

/** With `start`, a shared shell that is not running is started. */
export async function callsFor(
  endpoint: Endpoint,
  { pane, drawer, workspace }: Targeting,
  start = false,
): Promise<ShellCalls> {
  if (pane !== undefined) return callsOn(endpoint, await findPane(endpoint, pane, workspace), drawer, start);
  if (workspace !== undefined)
    throw new Error('--workspace says where to look for a pane, so name one with --pane.');
  if (endpoint.pane) return ownShellCalls(endpoint, (await call(endpoint, 'ptyshell.create', {})).shell_id);
  return callsOn(endpoint, await outsidePane(endpoint, start), true, start);
}
