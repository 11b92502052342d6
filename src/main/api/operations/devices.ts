import { hostname } from 'node:os';
import type { deviceOperations, ViewerPane } from '@shared/api/devices';
import type { Route } from '../../access/devices/origins';
import type { Pane } from '../../workspace/panes/pane';
import type { Uses } from '../services';
import type { Handlers } from './handler';

type Names = Exclude<keyof typeof deviceOperations, 'viewer.feed' | 'viewer.input'>;

type DeviceServices = Uses<
  | 'access'
  | 'devices'
  | 'pairing'
  | 'remoteListener'
  | 'url'
  | 'panes'
  | 'statuses'
  | 'toolInstances'
  | 'tracker'
  | 'version'
  | 'workspaces'
>;

function viewerRows(
  { statuses, tracker }: Uses<'statuses' | 'tracker'>,
  pane: Pane,
  workspace: string,
): ViewerPane[] {
  const { id, record, sharedShell } = pane;
  const [title, { status }] = [tracker.titleOf(pane), statuses.of(pane)];
  const kind = record.view === 'term' ? 'terminal' : 'agent';
  const own: ViewerPane = { block_id: id, kind, label: title, status, workspace, cwd: record.cwd };
  if (!sharedShell) return [own];
  const shared: ViewerPane = {
    ...own,
    block_id: sharedShell.id,
    kind: 'terminal',
    label: `${title} · shared shell`,
    status: sharedShell.state.leased ? 'working' : 'idle',
    parent_block_id: id,
  };
  return [own, shared];
}

export function deviceHandlers(services: DeviceServices): Handlers<Names> {
  const { access, devices, pairing, panes, toolInstances, workspaces, version } = services;
  return {
    async 'pairing.start'({ grant, local }) {
      devices.requireRoom();
      const loopback: Route = { origin: services.url, kind: 'loopback', trust: 'plain' };
      const { routes, fingerprint } = local
        ? { routes: [loopback] as const, fingerprint: await services.remoteListener.fingerprint() }
        : await services.remoteListener.open();
      const offer = pairing.start(grant, !local);
      const link = (origin: string): string =>
        `${origin}/${grant === 'owner' ? 'workspace' : 'phone'}#code=${offer.code}`;
      const { origin } = routes[0];
      const addresses = routes.map((route) => ({ ...route, url: link(route.origin) }));
      return { url: link(origin), origin, fingerprint, addresses, ...offer };
    },

    'pairing.cancel': ({ code }) => pairing.cancel(code),

    'pairing.status': ({ code }) => pairing.status(code),

    'devices.list': () => ({ devices: devices.all }),

    'devices.update': ({ id, grant }) => devices.setGrant(id, grant),

    'devices.revoke': ({ id }) => devices.revoke(id),

    'viewer.pair'({ code, device_name, replace }, { address, caller }) {
      const replaced = replace && caller.kind === 'device' ? devices.find(caller.id)?.device_id : undefined;
      const name = devices.freeName(device_name, replaced);
      const { grant, remote } = pairing.redeem(code, address, name);
      const added = devices.add(name, grant, remote);
      if (replaced) {
        toolInstances.handOver(replaced, added.device_id);
        devices.revoke(replaced);
      }
      return { ...added, hostname: hostname(), version };
    },

    'viewer.hello': (_, { caller }) => ({
      hostname: hostname(),
      version,
      device_id: caller.kind === 'device' ? caller.id : null,
      grant: access.grantOf(caller) ?? 'view',
    }),

    'viewer.panes': (_, { caller }) => ({
      panes: panes.all
        .filter((pane) => access.sees(caller, pane))
        .flatMap((pane) => viewerRows(services, pane, workspaces.locate(pane.id).workspace.name)),
    }),
  };
}
