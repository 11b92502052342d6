// The running instance as a whole.
import { z } from 'zod';
import { type Declaration, Nothing } from './declare';

export const appOperations = {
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
