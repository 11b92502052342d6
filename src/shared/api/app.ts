// The running instance as a whole.
import { z } from 'zod';
import { MAX_WINDOWS } from '../limits';
import { type Declaration, Nothing } from './declare';

const KeptWindow = z.object({
  x: z.int().optional(),
  y: z.int().optional(),
  width: z.int(),
  height: z.int(),
  maximized: z.boolean(),
  place: z.string().max(1000).describe("What it shows, as its page's address says after the #"),
});
export type KeptWindow = z.infer<typeof KeptWindow>;

const Windows = z.object({
  windows: z.array(KeptWindow).min(1).max(MAX_WINDOWS),
  close_explained: z.boolean().describe('The person has been told that closing the window does not quit'),
});

export const appOperations = {
  'app.windows': {
    route: 'POST /api/v1/app/windows',
    summary: "Give what is kept of the desktop's windows, after storing any changes",
    internal: true,
    input: Windows.partial(),
    output: Windows,
  },
  'app.show': {
    route: 'POST /api/v1/app/show',
    summary: 'Bring the window back; 409 under `tandem serve`',
    input: Nothing,
    output: Nothing,
  },
  'app.welcome': {
    route: 'POST /api/v1/app/welcome',
    summary: 'Show or hide the introduction that a first run shows',
    internal: true,
    input: z.object({ show: z.boolean() }),
    output: Nothing,
  },
  'app.openapi': {
    route: 'GET /api/v1/openapi.json',
    summary: 'Describe every route',
    also: ['agent', 'view'],
    input: Nothing,
    output: z.record(z.string(), z.unknown()),
  },
  'notices.list': {
    route: 'GET /api/v1/notices',
    summary: 'List the notices',
    internal: true,
    input: Nothing,
    output: z.object({ notices: z.array(z.object({ id: z.string(), text: z.string() })) }),
  },
  'notices.dismiss': {
    route: 'DELETE /api/v1/notices/:id',
    summary: 'Dismiss a notice',
    internal: true,
    input: z.object({ id: z.string() }),
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
