// Named connections that have a terminal in the browser. Their pages and sockets are in `main/http/tool-instances.ts`.
import { z } from 'zod';
import { DeviceId } from '../ids';
import { ConnectionName } from './connections';
import { type Declaration, Nothing, Title } from './declare';

const Id = z.string().min(1).max(200);
const Name = Title.min(1);

export const ToolInstance = z.object({
  id: Id,
  name: z.string(),
  connection: z.string(),
  device_id: DeviceId.nullable().describe('The one device that gets a shell there, whatever its grant'),
});
export type ToolInstance = z.infer<typeof ToolInstance>;

export const toolInstanceOperations = {
  'toolInstances.create': {
    route: 'POST /api/v1/tool-instances',
    summary: 'Give a connection a terminal in the browser',
    internal: true,
    input: z.object({ name: Name, connection: ConnectionName.min(1), device_id: DeviceId.optional() }),
    output: ToolInstance,
    status: 201,
  },
  'toolInstances.list': {
    route: 'GET /api/v1/tool-instances',
    summary: 'List tool instances',
    input: Nothing,
    output: z.object({ instances: z.array(ToolInstance) }),
  },
  'toolInstances.update': {
    route: 'PATCH /api/v1/tool-instances/:id',
    summary: 'Rename one, or hand it to another device',
    internal: true,
    input: z.object({
      id: Id,
      name: Name.optional(),
      device_id: z
        .union([DeviceId, z.literal('')])
        .optional()
        .describe('Empty to take it back'),
    }),
    output: ToolInstance,
  },
  'toolInstances.delete': {
    route: 'DELETE /api/v1/tool-instances/:id',
    summary: 'Remove one, and end its terminals',
    internal: true,
    input: z.object({ id: Id }),
    output: Nothing,
  },
  'toolInstances.link': {
    route: 'POST /api/v1/tool-instances/:id/link',
    summary: 'Make a one-use link that opens its terminal in a browser on this machine',
    internal: true,
    input: z.object({ id: Id }),
    output: z.object({ url: z.string() }),
  },
} as const satisfies Record<string, Declaration>;
