// Other Tandems, which are reached through ssh and shown beside this one. All of it is the owner's alone.
import { z } from 'zod';
import { Attachment, AttachmentForm, AttachmentId, AttachmentRef } from '../attachments';
import { DeviceId, MachineId, PaneId } from '../ids';
import { SystemText } from '../system-text';
import { ConnectionName } from './connections';
import { type Declaration, Nothing } from './declare';
import { PaneStatus } from './panes';
import { PATH_CHARS } from './terminal';

const Machine = z.object({
  id: MachineId,
  connection: z.string(),
  home: z.string().nullable().describe('Its data folder, unless that is the usual one'),
  state: z.enum(['connecting', 'connected', 'lost']),
  problem: z.string().nullable().describe('Why it is lost, and what to do about that'),
  retrying: z.boolean().describe('It is lost, and is tried again without the person'),
  device_id: DeviceId.nullable().describe('The device that this machine is there'),
});
export type MachineSummary = z.infer<typeof Machine>;

const Machines = z.object({
  machines: z.array(
    Machine.extend({
      panes: z
        .array(z.object({ block_id: PaneId, title: z.string(), status: PaneStatus }))
        .describe("As last seen. Their ids are that machine's own, and mean nothing to other routes here"),
    }),
  ),
});

const One = z.object({ id: MachineId });
const Port = z.int().min(1).max(65_535);

/** Two machines on one host differ by their data folders. */
export function machineName({ connection, home }: Pick<MachineSummary, 'connection' | 'home'>): string {
  const folder = home?.split('/').findLast(Boolean);
  return folder ? `${connection} (${folder})` : connection;
}

export const machineOperations = {
  'machines.list': {
    route: 'GET /api/v1/machines',
    summary: 'List the other machines, with their panes',
    input: Nothing,
    output: Machines,
  },
  'machines.add': {
    route: 'POST /api/v1/machines',
    summary:
      'Add the Tandem on an SSH host, and answer once it is connected or has an approval waiting; 409 with the cause if it cannot be reached',
    input: z.object({
      connection: ConnectionName,
      home: SystemText.trim()
        .max(PATH_CHARS)
        .optional()
        .describe('Its data folder, if that is not the usual one'),
      show: z.boolean().optional().describe('The window goes there'),
    }),
    output: Machines.extend(One.shape),
  },
  'machines.connect': {
    route: 'POST /api/v1/machines/:id/connect',
    summary: 'Try a lost machine now, with ssh free to ask its questions',
    input: One,
    output: Nothing,
  },
  'machines.remove': {
    route: 'DELETE /api/v1/machines/:id',
    summary: 'Remove a machine and revoke the sign-in there, leaving everything on it running',
    input: One,
    output: z.object({
      note: z.string().optional().describe('It could not be reached, so it still lists the sign-in'),
    }),
  },
  'machines.forward': {
    route: 'POST /api/v1/machines/:id/forward',
    summary: "Give a loopback port here that leads to a port on the machine's own loopback",
    input: One.extend({ port: Port }),
    output: z.object({ port: Port }),
  },
  'machines.show': {
    route: 'POST /api/v1/machines/show',
    summary: 'Show a machine in the window or, with none, this one',
    internal: true,
    input: z.object({ machine: MachineId.optional() }),
    output: Nothing,
  },
  'machines.upload': {
    route: 'POST /api/v1/machines/:machine/attachments',
    summary: 'Store a file, which is the body, as an attachment there',
    internal: true,
    body: 'bytes',
    input: AttachmentRef.pick({ name: true }).extend({ machine: MachineId }),
    output: Attachment,
  },
  'machines.attachment': {
    route: 'GET /api/v1/machines/:machine/attachments/:id/:form',
    summary: 'Get an attachment that is stored there',
    internal: true,
    input: z.object({ machine: MachineId, id: AttachmentId, form: AttachmentForm }),
    output: 'file',
  },
} as const satisfies Record<string, Declaration>;
