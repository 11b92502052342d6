// Makes a workbench for this machine and for each other one, and keeps the page's own facts in step with them.
import type { MachineId } from '@shared/ids';
import type { AppState } from '@shared/state';
import type { Client } from '../../client/client';
import { type Place, placeIn, placeInAddress, placeText } from '../../client/place';
import type { Surface } from '../../workbench/surface';
import { Workbench } from '../../workbench/workbench';
import { FEATURES } from './features';
import { onOtherDisk } from './other-disk';

/** It is made as its first state arrives, so that it misses no patch. */
function openWorkbench(link: Client, start: Place | undefined, home?: Workbench): Promise<Workbench> {
  return new Promise((resolve) => {
    const stopWaiting = link.messages.on((first) => {
      if (first.type !== 'state') return;
      stopWaiting();
      const client = link.sharesDisk && !link.machine ? link : onOtherDisk(link, () => workbench);
      const workbench: Workbench = new Workbench(client, first.state, FEATURES, { home, start });
      resolve(workbench);
    });
  });
}

const startFeatures = (workbench: Workbench): Promise<unknown> =>
  Promise.all(FEATURES.map(async (feature) => feature.start?.(workbench)));

/** Tells each workbench what it is for and whether it shows, and writes the page's place in its address. */
function followPage(home: Workbench): void {
  const started = new WeakSet([home]);
  let written: string | undefined;
  const follow = (): void => {
    const { workbenches, shown: before, dialogBy } = home.page.getState();
    const { app, dialog } = home.state;
    const shown = workbenches.find(({ client }) => (client.machine ?? null) === app.activeMachine);
    if (shown !== before && (shown ?? !workbenches.includes(before)))
      return home.page.setState({ shown: shown ?? home });
    for (const workbench of workbenches) {
      const { state, client } = workbench;
      const machine = app.machines.find(({ id }) => id === client.machine) ?? null;
      const onScreen = workbench === before;
      const pageVisible = !document.hidden && (onScreen || (dialog !== null && dialogBy === workbench));
      if (machine !== state.machine || onScreen !== state.onScreen || pageVisible !== state.pageVisible)
        workbench.set({ machine, onScreen, pageVisible });
      if (machine?.state !== 'connected' || started.has(workbench)) continue;
      started.add(workbench);
      void startFeatures(workbench);
    }
    const place = placeIn(before.state.app, before.client.machine);
    // A machine that has not been reached yet leaves the address with the place that is wanted there.
    const waits = shown !== before || (!place.workspace && placeInAddress()?.machine === place.machine);
    if (!waits && written !== placeText(place))
      history.replaceState(null, '', `#${(written = placeText(place))}`);
  };
  home.page.subscribe(follow);
  document.addEventListener('visibilitychange', () => home.page.setState({}));
  follow();
}

/** Resolves when those that there are now have their workbenches. */
function followMachines(home: Workbench, surface: Surface, start: Place | undefined): Promise<unknown> {
  const known = new Map<MachineId, { link: Client; workbench?: Workbench }>();
  const list = (): void => {
    const others = home.state.app.machines.flatMap(({ id }) => known.get(id)?.workbench ?? []);
    const workbenches = [home, ...others];
    if (!workbenches.includes(home.page.getState().dialogBy)) {
      home.set({ dialog: null });
      home.page.setState({ dialogBy: home });
    }
    home.page.setState({ workbenches });
  };
  const follow = ({ machines }: AppState): Promise<void>[] => {
    for (const [id, { link }] of known) {
      if (machines.some((machine) => machine.id === id)) continue;
      known.delete(id);
      link.stop();
      list();
    }
    return machines
      .filter(({ id }) => !known.has(id))
      .map(async ({ id }) => {
        const entry: NonNullable<ReturnType<typeof known.get>> = { link: surface.reach(id, home) };
        known.set(id, entry);
        entry.workbench = await openWorkbench(entry.link, start?.machine === id ? start : undefined, home);
        list();
      });
  };
  home.store.subscribe(({ app }, before) => app.machines === before.app.machines || follow(app));
  surface.ended?.addEventListener('abort', () => known.forEach(({ link }) => link.stop()));
  return Promise.all(follow(home.state.app));
}

/** Resolves with this machine's, once the page can be drawn. */
export async function openWorkbenches(surface: Surface): Promise<Workbench> {
  const start = placeInAddress();
  const home = await openWorkbench(surface.client, start);
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const followScheme = (): void => home.set({ systemDark: dark.matches });
  dark.addEventListener('change', followScheme);
  followScheme();
  followPage(home);
  const others = followMachines(home, surface, start);
  // Features come first, so that each terminal starts at the size that its panels leave it.
  await Promise.all([home.state.app.activeMachine && others, startFeatures(home)]);
  const lead = (): void => home.page.getState().shown.lead();
  addEventListener('pointerdown', lead, { capture: true });
  addEventListener('focus', lead);
  if (document.hasFocus()) lead();
  return home;
}
