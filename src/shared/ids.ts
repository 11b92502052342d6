// Ids are all strings on the wire. Their brands keep one kind from being passed as another.
import { z } from 'zod';

const id = z.string().min(1).max(200);

export const PaneId = id.brand<'PaneId'>();
export const ShellId = id.brand<'ShellId'>();
export const TabId = id.brand<'TabId'>();
export const WorkspaceId = id.brand<'WorkspaceId'>();
export const DeviceId = id.brand<'DeviceId'>();
export const MachineId = id.brand<'MachineId'>();

export type PaneId = z.infer<typeof PaneId>;
export type ShellId = z.infer<typeof ShellId>;
export type TabId = z.infer<typeof TabId>;
export type WorkspaceId = z.infer<typeof WorkspaceId>;
export type DeviceId = z.infer<typeof DeviceId>;
export type MachineId = z.infer<typeof MachineId>;

/** A terminal pane's own shell has the pane's id. */
export function ownShellId(pane: PaneId): ShellId {
  return pane as string as ShellId;
}
