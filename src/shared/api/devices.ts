// Pairing, the device list, and what a paired device can call.
import { z } from 'zod';
import { DeviceId, PaneId, ShellId } from '../ids';
import { type Declaration, Nothing } from './declare';
import { PaneStatus } from './panes';
import { FeedQuery, TypedOnce, Written } from './shells';

export const Grant = z.enum(['view', 'type', 'owner']);
export type Grant = z.infer<typeof Grant>;

const AddressKind = z.enum(['public', 'certificate', 'tailscale', 'network', 'virtual', 'loopback']);
export type AddressKind = z.infer<typeof AddressKind>;

const Trust = z
  .enum(['warns', 'trusted', 'plain'])
  .describe(
    "What a browser meets there: the listener's certificate and a warning, a certificate for that name, or no TLS",
  );
export type Trust = z.infer<typeof Trust>;

const PairingAddress = z.object({ origin: z.string(), url: z.string(), kind: AddressKind, trust: Trust });
export type PairingAddress = z.infer<typeof PairingAddress>;

const PairingState = z.enum(['waiting', 'paired', 'expired', 'cancelled', 'guessed']);
export type PairingState = z.infer<typeof PairingState>;

const Code = z.string().max(100);

export const Device = z.object({
  device_id: DeviceId,
  name: z.string(),
  grant: Grant,
  paired_ms: z.int(),
  seen_ms: z.int().describe('When it last called, to within a minute'),
});
export type DeviceSummary = z.infer<typeof Device>;

const ViewerPane = z.object({
  block_id: z.string(),
  kind: z.enum(['terminal', 'agent']),
  label: z.string(),
  status: PaneStatus,
  parent_block_id: PaneId.optional().describe('For a shared shell, its pane'),
  workspace: z.string(),
  cwd: z.string(),
});
export type ViewerPane = z.infer<typeof ViewerPane>;

export const deviceOperations = {
  'pairing.start': {
    route: 'POST /api/v1/pairing',
    summary: 'Make a one-use pairing code, and start the remote listener',
    input: z.object({
      grant: Grant.default('view'),
      local: z
        .boolean()
        .default(false)
        .describe('The link is for a browser on this machine, and uses the local listener'),
    }),
    output: z.object({
      url: z.string(),
      origin: z.string(),
      code: z.string(),
      fingerprint: z.string(),
      addresses: z.array(PairingAddress).describe('Every address at which the code works, `origin` first'),
      expires_ms: z.int().describe('When the code expires, in milliseconds since 1970'),
    }),
  },
  'pairing.cancel': {
    route: 'DELETE /api/v1/pairing',
    summary: 'Cancel the pairing code',
    input: z.object({ code: Code.optional().describe('Leaves any other code alone') }),
    output: Nothing,
  },
  'pairing.status': {
    route: 'POST /api/v1/pairing/status',
    summary: 'Tell what has become of a pairing code',
    input: z.object({ code: Code }),
    output: z.object({
      state: PairingState,
      left_ms: z.int().describe('How much longer it works'),
      device_name: z.string().optional().describe('Who used it'),
    }),
  },
  'devices.list': {
    route: 'GET /api/v1/devices',
    summary: 'List paired devices',
    input: Nothing,
    output: z.object({ devices: z.array(Device) }),
  },
  'devices.update': {
    route: 'PATCH /api/v1/devices/:id',
    summary: "Change a device's grant",
    input: z.object({ id: DeviceId, grant: Grant }),
    output: Device,
  },
  'devices.revoke': {
    route: 'DELETE /api/v1/devices/:id',
    summary: 'Revoke a device, ending its open streams',
    input: z.object({ id: DeviceId }),
    output: Nothing,
  },
  'viewer.pair': {
    route: 'POST /agentmux/viewer/pair',
    summary: 'Trade a pairing code for a token',
    also: ['anyone'],
    input: z.object({
      code: Code,
      device_name: z
        .string()
        .trim()
        .refine((name) => name.length > 0 && Array.from(name).length <= 64, 'must have 1 to 64 characters'),
      replace: z
        .boolean()
        .optional()
        .describe(
          'The new device takes the place of the one whose token came with this request, which is revoked',
        ),
    }),
    output: z.object({ token: z.string(), device_id: DeviceId, hostname: z.string(), version: z.string() }),
  },
  'viewer.hello': {
    route: 'GET /agentmux/viewer/hello',
    summary: 'Check a token',
    also: ['view'],
    input: Nothing,
    output: z.object({
      hostname: z.string(),
      version: z.string(),
      device_id: DeviceId.nullable(),
      grant: Grant,
    }),
  },
  'viewer.panes': {
    route: 'GET /agentmux/viewer/panes',
    summary: 'List the panes and shared shells that the caller may watch',
    also: ['view'],
    input: Nothing,
    output: z.object({ panes: z.array(ViewerPane) }),
  },
  'viewer.feed': {
    route: 'GET /agentmux/viewer/terminals/:block_id/feed',
    summary: "Follow a shell's output",
    also: ['view'],
    input: FeedQuery.extend({ block_id: ShellId }),
    output: 'feed',
  },
  'viewer.input': {
    route: 'POST /agentmux/viewer/terminals/:block_id/input',
    summary: 'Type into a shell as the person. Calls to one shell are typed in the order in which they came',
    also: ['type'],
    input: z.object({
      block_id: ShellId,
      text: z.string(),
      key: z
        .string()
        .min(1)
        .max(40)
        .optional()
        .describe('Pressed after the text, such as enter, ctrl+c or up'),
      ...TypedOnce,
    }),
    output: Written.extend({
      partly: z.boolean().optional().describe('The text was typed, but not the key'),
      repeated: z.boolean().optional().describe('This is the answer to an earlier call with that `input_id`'),
    }),
  },
} as const satisfies Record<string, Declaration>;
