// The routes of a page's link where it has no WebSocket: one stream down, and numbered posts up. See `../link.ts`.
import { z } from 'zod';
import { MachineId } from '../ids';
import { type Declaration, Nothing } from './declare';

/** A message's JSON, cut up if it is long, so that no post is too large for a proxy. */
const Piece = z.object({
  text: z.string(),
  part: z.enum(['more', 'last']).optional().describe('Absent for a whole message'),
});

export const PostFields = z.object({
  stream: z.string().describe("From the stream's first message"),
  from: z.int().min(0).describe('How many pieces came before these'),
  pieces: z.array(Piece),
});

const page = z.string().min(16).max(64).describe('Picked at random by the page, each time that it loads');

export const channelOperations = {
  'channel.open': {
    route: 'GET /api/v1/channel/:page',
    summary: "A page's own stream, whose messages may change in any release",
    internal: true,
    also: ['view'],
    input: z.object({
      page,
      kind: z.enum(['workspace', 'phone']).default('workspace').describe('The workspace needs full control'),
      machine: MachineId.optional().describe('Another machine, whose workspace is passed on'),
    }),
    output: 'messages',
  },
  'channel.post': {
    route: 'POST /api/v1/channel/:page',
    summary: "Take a page's keys and calls, each once and in order",
    internal: true,
    also: ['view'],
    input: PostFields.extend({ page }),
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
