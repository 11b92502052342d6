// Reaching a pane's shared shell from the page: claiming it, going to its drawer and typing in it.
import type { Output } from '@shared/api';
import type { RunState } from '@shared/api/commands';
import { TYPING_MS } from '@shared/limits';
import type { PaneState } from '@shared/state';
import { paneSelector } from '../current';
import { setDrawerFocused } from '../keyboard';
import type { Workbench } from '../workbench';
import { estimateSize } from './estimate';

/** Time for a new shell with a slow profile to reach its prompt. */
const PROMPT_MS = 10_000;
/** How long to wait for a shell that was already running: only until the person's last key no longer counts as typing. */
const FREE_MS = TYPING_MS + 500;

const NOT_TYPED: Partial<Record<RunState, string>> = {
  draft: 'there is unfinished text at its prompt',
  human_typing: 'you are typing there',
  human_in_control: 'you have taken it over',
  unintegrated: 'Tandem cannot tell whether it is at a prompt',
  exited: 'it has exited',
};

export function claimSharedShell(workbench: Workbench, pane: PaneState): Promise<Output<'panes.drawer'>> {
  const size = estimateSize(workbench, paneSelector(pane), { width: 1, height: pane.drawerRatio });
  return workbench.client.call('panes.drawer', { id: pane.id, ...size });
}

/** Opens the drawer and gives it the keyboard. */
export async function enterDrawer(workbench: Workbench, pane: PaneState): Promise<void> {
  setDrawerFocused(workbench, pane, true);
  await Promise.all([
    workbench.client.call('panes.update', { id: pane.id, drawer_open: true }),
    workbench.client.call('panes.focus', { id: pane.id }),
  ]);
}

/** Leaves a command at the shared shell's empty prompt, for the person to read and run. */
export async function typeInDrawer(workbench: Workbench, pane: PaneState, command: string): Promise<void> {
  const { client } = workbench;
  const { shell_id } = await claimSharedShell(workbench, pane);
  await enterDrawer(workbench, pane);
  const { state } = await client.call('ptyshell.wait', {
    agent_block_id: pane.id,
    shell_id,
    until: 'ready',
    timeout_ms: pane.sharedShell?.exitCode === null ? FREE_MS : PROMPT_MS,
  });
  // A control character could run it.
  const text = command.replaceAll(/\p{Cc}+/gu, ' ');
  if (state === 'ready' && (await client.call('shells.keys', { id: shell_id, text })).written) return;
  throw new Error(`Nothing was typed in the shared shell, because ${NOT_TYPED[state] ?? 'it is busy'}.`);
}
