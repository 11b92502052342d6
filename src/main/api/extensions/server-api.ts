// Puts together the API that a server half is given.
import type { Pane as PublicPane, ServerApi, SubagentSource } from 'tandem-extension';
import { z } from 'zod';
import { RequestError } from '@shared/errors';
import { PaneId } from '@shared/ids';
import type { Jobs } from '../../workspace/jobs/jobs';
import type { Pane } from '../../workspace/panes/pane';
import type { Statuses } from '../../workspace/panes/statuses';
import type { Tracker } from '../../workspace/panes/tracker';
import { checked } from './checked';
import type { Routes } from './routes';
import type { Scope } from './scope';
import { shellsApi, type ShellsApiServices } from './shells-api';
import type { StatusLines } from './status-lines';
import { subagentsApi, type SubagentsApiServices } from './subagents-api';
import type { Tools } from './tools';

interface PaneServices {
  tracker: Tracker;
  statuses: Statuses;
  jobs: Jobs;
}

export interface ServerApiServices extends PaneServices, ShellsApiServices, SubagentsApiServices {
  statusLines: StatusLines;
  tools: Tools;
}

export interface ApiParts {
  scope: Scope;
  services: ServerApiServices;
  routes: Routes;
  /** Calls an operation as the owner. */
  call(operation: string, fields: object): Promise<unknown>;
}

const RefusalStatus = z.literal([400, 403, 404, 409, 413, 429]);

export function publicPane({ tracker, statuses, jobs }: PaneServices, pane: Pane): PublicPane {
  const { view, cwd, provider } = pane.record;
  const { status } = statuses.of(pane);
  return {
    id: pane.id,
    view,
    title: tracker.titleOf(pane),
    cwd,
    provider,
    status,
    jobs: jobs.summaries(pane),
  };
}

function wrapped(scope: Scope, source: SubagentSource): SubagentSource {
  const { messages } = source;
  return {
    ...source,
    messages: typeof messages === 'function' ? scope.wrap(messages.bind(source)) : messages,
    ...(source.stop && { stop: scope.wrap(source.stop.bind(source)) }),
  };
}

export function serverApi(parts: ApiParts): ServerApi {
  const { scope, services, routes } = parts;
  const { panes, statusLines, tools } = services;
  scope.signal.addEventListener('abort', () => statusLines.clear(scope.name));
  const subagents = subagentsApi(scope, services);
  return {
    name: scope.name,
    ...shellsApi(scope, services),
    ...subagents,
    announceSubagent: (pane, source) => subagents.announceSubagent(pane, wrapped(scope, source)),
    call: <Result>(operation: string, fields = {}) => parts.call(operation, fields) as Promise<Result>,
    pane(text) {
      const id = PaneId.safeParse(text).data;
      const pane = id && panes.find(id);
      return pane && publicPane(services, pane);
    },
    addRoute: (route) => (scope.ended ? () => undefined : routes.add(route)),
    addTool: (tool) => (scope.ended ? () => undefined : tools.add(scope, tool)),
    setStatus(pane, text) {
      if (!scope.ended) statusLines.set(scope.name, pane, checked('setStatus', z.string().nullable(), text));
    },
    refusal: (status, message) => new RequestError(checked('refusal', RefusalStatus, status), message),
  };
}
