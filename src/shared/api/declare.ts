// The form in which every operation is declared, and the fields that several share.
import { z } from 'zod';
import { MAX_CELLS, MIN_CELLS, TITLE_CHARS } from '../limits';

/**
 * Who may call an operation besides the owner. `view` and `type` are the least grant that a device needs. A
 * `teammate` is an agent that the person lets work with its workspace; an `opener`, the one that opened the pane.
 * A `manager` is a pane that the person lets manage the others. It also counts as their teammate and opener.
 */
export type Audience = 'anyone' | 'agent' | 'teammate' | 'opener' | 'manager' | 'view' | 'type';

export interface Declaration {
  /** The method and path. A `:name` in the path, like a query parameter, is a field of the input. */
  route: `${'GET' | 'POST' | 'PATCH' | 'DELETE'} /${string}`;
  summary: string;
  /** Only Tandem's own pages call it, so any release may change it. A route that the docs show is never internal. */
  internal?: true;
  also?: readonly Audience[];
  input: z.ZodObject;
  /** The body is not JSON, and the fields come in the query. */
  body?: 'bytes';
  /** `feed` is a stream of the events in `feed.ts`, `messages` one for Tandem's own pages, and `file` a file's bytes. */
  output: z.ZodType | 'feed' | 'messages' | 'file';
  status?: 201 | 202;
}

export const Nothing = z.object({});
export const Cells = z.int().min(MIN_CELLS).max(MAX_CELLS);
/** In a query string it comes as digits. */
export const Count = z.preprocess(
  (value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value),
  z.int().min(0),
);
export const Title = z.string().trim().max(TITLE_CHARS);
export const Edge = z.enum(['left', 'right', 'top', 'bottom']);
