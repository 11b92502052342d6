// Where shells can run, and which agents the person lets use which of those places.
import { z } from 'zod';
import { PaneId } from '../ids';
import { type Declaration, Nothing } from './declare';

export const ConnectionName = z
  .string()
  .describe(
    'local, [user@]host[:port], wsl://distro, docker://name, podman://name or k8s://namespace/pod[/container]',
  );

const Connection = z.object({
  connection: z.string(),
  kind: z.enum(['local', 'ssh', 'wsl', 'docker', 'podman', 'k8s']),
  status: z.enum(['connected', 'connecting', 'disconnected']).describe('Whether a shell is on it now'),
  agent_can_use: z.boolean().describe('Without the person being asked first'),
  detail: z.string().optional().describe("A host's address, or a container's image"),
});
export type ConnectionSummary = z.infer<typeof Connection>;

export const Consent = z.object({
  block_id: PaneId,
  connection: z.string(),
  always: z.boolean().describe('Otherwise it covers only the shells and jobs that were allowed'),
});
export type ConsentSummary = z.infer<typeof Consent>;

export const connectionOperations = {
  'connections.list': {
    route: 'GET /api/v1/conn/list',
    summary: 'List the hosts in the SSH config, running containers, distros and connections in use',
    also: ['agent'],
    input: Nothing,
    output: z.array(Connection),
  },
  'consents.list': {
    route: 'GET /api/v1/conn/consents',
    summary: "List the connections that panes' agents have been allowed to use",
    input: Nothing,
    output: z.object({ consents: z.array(Consent) }),
  },
  'consents.revoke': {
    route: 'POST /api/v1/conn/revoke',
    summary: "Stop a pane's agent from using a connection, at once",
    internal: true,
    input: Consent.pick({ block_id: true, connection: true }),
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
