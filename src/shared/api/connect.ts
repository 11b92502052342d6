// Adding Tandem's MCP server to an agent CLI's own config. `tandem connect --json` prints the same reports.
import { z } from 'zod';
import { KnownProvider } from '../providers';
import { type Declaration, Nothing } from './declare';

const RoundTrip = z.object({ result: z.enum(['passed', 'failed', 'not_running']), message: z.string() });
export type RoundTrip = z.infer<typeof RoundTrip>;

export const ConnectReport = z.object({
  provider: KnownProvider,
  installed: z.boolean().describe('Whether its program is on the PATH'),
  file: z.string(),
  state: z.enum(['connected', 'outdated', 'not_connected', 'unreadable']),
  change: z
    .object({
      id: z.string(),
      diff: z.array(z.string()).describe('Lines that start with +, - or a space'),
      note: z.string().optional().describe('Why it reaches outside the entry'),
    })
    .optional()
    .describe('Absent when there is nothing to change'),
  written: z.boolean(),
  round_trip: RoundTrip.optional(),
  error: z.string().optional().describe('Why the file was left as it was'),
});
export type ConnectReport = z.infer<typeof ConnectReport>;

export const CONNECT_STATES: Record<ConnectReport['state'], string> = {
  connected: 'connected',
  outdated: 'needs updating',
  not_connected: 'not connected',
  unreadable: 'config unreadable',
};

export const ROUND_TRIP_RESULTS: Record<RoundTrip['result'], string> = {
  passed: 'Round trip passed.',
  failed: 'Round trip failed.',
  not_running: 'No round trip was tried.',
};

const Wanted = z.object({ provider: KnownProvider, remove: z.boolean().optional().describe('Disconnect') });

export const connectOperations = {
  'connect.list': {
    route: 'POST /api/v1/connect',
    summary: 'Say which agent CLIs are installed, and which have the MCP server',
    internal: true,
    input: Nothing,
    output: z.object({ agents: z.array(ConnectReport) }),
  },
  'connect.preview': {
    route: 'POST /api/v1/connect/:provider/preview',
    summary: "Show the change to an agent CLI's config, without making it",
    internal: true,
    input: Wanted,
    output: ConnectReport,
  },
  'connect.apply': {
    route: 'POST /api/v1/connect/:provider',
    summary: "Change an agent CLI's config, and check a round trip",
    internal: true,
    input: Wanted.extend({
      expect: z
        .string()
        .regex(/^\w+$/, 'must be the id of a change')
        .optional()
        .describe('Make no change but the one with this id'),
    }),
    output: ConnectReport,
  },
} as const satisfies Record<string, Declaration>;
