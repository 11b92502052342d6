// One extension's routes: matching a request to one, and running it.
import type { Route, RouteRequest } from 'tandem-extension';
import { z } from 'zod';
import { RequestError } from '@shared/errors';
import { MIB } from '@shared/limits';
import { checked } from './checked';
import { type FeedSource, type Scope, unlessAborted } from './scope';

/** An answer is held whole, and may cross to a page as one message. */
const ANSWER_CHARS = 16 * MIB;

const RouteFields = z.object({
  method: z.enum(['GET', 'POST', 'PATCH', 'DELETE']),
  path: z
    .string()
    .max(200)
    .regex(/^\/$|^(\/(:\w+|[\w.~-]+))+$/, 'must be like /notes/:id'),
  also: z.array(z.enum(['agent', 'view', 'type'])).default([]),
  handle: z.function(),
});

export type RouteAnswer = { json: object } | { feed: FeedSource };

export interface MatchedRoute {
  also: NonNullable<Route['also']>;
  params(): Record<string, string>;
  run(request: Omit<RouteRequest, 'params'>): Promise<RouteAnswer>;
}

interface Added {
  method: string;
  segments: string[];
  /** A 0 for each fixed segment and a 1 for each parameter. Of two that match, the lower wins. */
  rank: string;
  also: MatchedRoute['also'];
  run(request: RouteRequest): Promise<RouteAnswer>;
}

const isParameter = (segment: string): boolean => segment.startsWith(':');

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new RequestError(400, `"${segment}" in the path is not valid percent-encoding.`);
  }
}

export class Routes {
  /** By method and path, less the names of parameters. */
  readonly #routes = new Map<string, Added>();

  constructor(private readonly scope: Scope) {}

  add(route: Route): () => void {
    const { method, path, also } = checked('addRoute', RouteFields, route);
    const key = `${method} ${path.replaceAll(/:\w+/g, ':')}`;
    if (this.#routes.has(key)) throw new Error(`addRoute: there is already a route ${method} ${path}.`);
    const segments = path.split('/');
    const rank = segments.map((segment) => Number(isParameter(segment))).join('');
    const run = this.scope.wrap(async (request: RouteRequest) =>
      this.#answer(await unlessAborted(request.signal, () => route.handle(request))),
    );
    this.#routes.set(key, { method, segments, rank, also, run });
    return this.scope.own(() => this.#routes.delete(key));
  }

  /** `path` is still percent-encoded. */
  match(method: string, path: string): MatchedRoute | undefined {
    const given = (path || '/').split('/');
    const [route] = [...this.#routes.values()]
      .filter((added) => added.method === method && added.segments.length === given.length)
      .filter(({ segments }) =>
        segments.every((own, at) => (isParameter(own) ? given[at] : own === given[at])),
      )
      .sort((a, b) => a.rank.localeCompare(b.rank));
    if (!route) return undefined;
    const params = (): [string, string][] =>
      route.segments.flatMap((own, at) =>
        isParameter(own) ? [[own.slice(1), decoded(given[at] ?? '')]] : [],
      );
    return {
      also: route.also,
      params: () => Object.fromEntries(params()),
      run: (request) =>
        this.scope.whileOn(request.signal, (signal) =>
          route.run({ ...request, params: Object.fromEntries(params()), signal }),
        ),
    };
  }

  /** Through JSON here, so that a value which cannot be sent is the extension's failure, on any transport. */
  #answer(value: object | undefined): RouteAnswer {
    const feed = value && this.scope.feeds.get(value);
    if (feed) return { feed };
    const text = JSON.stringify(value ?? {});
    if (text.length > ANSWER_CHARS)
      throw new RequestError(413, `The extension's answer is larger than ${ANSWER_CHARS / MIB} MiB.`);
    return { json: JSON.parse(text) as object };
  }
}
