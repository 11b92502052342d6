// Every process tree that Tandem must end, here or on a connection. Each is known by a marker, which is
// stored before its first process starts, so that no crash can leave one that the next start does not know.
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { LOCAL, parseConnection, type Remote } from '@shared/connection';
import type { PaneId } from '@shared/ids';
import type { Owner } from '@system/processes/ownership';
import type { Reaper, Started } from '@system/processes/reaper';
import type { MarkerStore } from '../../storage/database/marker-store';
import type { Shell } from './shell';
import { Sightings } from './sightings';

export type ListedProcess = Pick<Started, 'pid' | 'name' | 'command'>;

/** Finds and ends marked processes at the other end of a connection. */
export interface ProcessesElsewhere {
  /** Without the shells themselves. Nothing if that cannot be known without a new login. */
  list(remote: Remote, markers: readonly string[]): Promise<ListedProcess[] | undefined>;
  /** Tries once, and asks the person nothing. False if Tandem quit first. */
  end(remote: Remote, markers: readonly string[]): Promise<boolean>;
}

/** A shell's marker outlives the shell: what it left running ends when its pane closes. */
interface ProcessTree {
  /** Only a private shell may have none. */
  pane: PaneId | undefined;
  remote?: Remote | undefined;
  shell?: Shell | undefined;
  /** In place of a shell: the pid of the pane's provider, while one runs. */
  provider?: () => number | undefined;
  /** In place of a shell: the pid of a job's first process, or of a private shell. */
  job?: () => number | undefined;
}

export interface JobProcessTree {
  marker: string;
  /** Ends all that the job started. */
  end(): Promise<void>;
  /** The job is over. What it left running stays its pane's. */
  release(): void;
}

export type StartedInPane = Omit<Started, 'marker'> & { pane: PaneId; connection?: string };

type Entries = readonly (readonly [marker: string, tree: ProcessTree])[];

/** Closing a pane waits this long for another machine. The ending then goes on by itself. */
const REMOTE_WAIT_MS = 3000;

function byConnection(entries: Entries): { remote: Remote; markers: string[]; pane: PaneId | undefined }[] {
  const groups = Map.groupBy(entries, ([, { remote, pane }]) => `${remote?.name} ${pane}`);
  return [...groups.values()].flatMap((group) => {
    const { remote, pane } = group[0]?.[1] ?? {};
    return remote ? [{ remote, pane, markers: group.map(([marker]) => marker) }] : [];
  });
}

export class ProcessTrees {
  /** Settles once what an earlier run left on this machine has gone, and its ports are free. */
  orphansEnded: Promise<unknown> = Promise.resolve();
  readonly #processTrees = new Map<string, ProcessTree>();
  readonly #endings = new Set<Promise<unknown>>();
  readonly #sightings: Sightings;

  constructor(
    private readonly store: MarkerStore,
    private readonly reaper: Reaper,
    private readonly elsewhere: ProcessesElsewhere,
  ) {
    this.#sightings = new Sightings(store, reaper, () => this.#ownersOf(this.#local()));
  }

  newMarker(remote?: Remote): string {
    const marker = randomUUID();
    this.store.add(marker, remote?.name ?? LOCAL);
    return marker;
  }

  forget(marker: string): void {
    this.#processTrees.delete(marker);
    this.#sightings.forget(marker);
    this.store.delete(marker);
  }

  adoptShell(marker: string, pane: PaneId, shell: Shell): void {
    this.#processTrees.set(marker, { pane, shell, remote: shell.remote });
    // A shell is not worth a slow listing, since on Windows its programs end with their console.
    if (shell.remote || this.reaper.listsSlowly) return;
    this.#sightings.lookSoon();
    shell.commands.changed.on(() => this.#sightings.lookSoon());
    shell.printed.on(() => this.#sightings.lookLater());
  }

  /** Ties a provider's processes to its pane. Gives the marker for it, and for all that it starts. */
  adoptProvider(pane: PaneId, provider: () => number | undefined): string {
    const [marker = this.newMarker()] = this.#of([pane]).find(([, tree]) => tree.provider) ?? [];
    this.#processTrees.set(marker, { pane, provider });
    return marker;
  }

  /** Something other than a shell may have started processes. */
  stirred(): void {
    if (this.reaper.listsSlowly) this.#sightings.lookLater();
    else this.#sightings.lookSoon();
  }

  /** Ties a job's processes to its pane, under a marker of their own. */
  adoptJob(pane: PaneId, job: () => number | undefined, remote?: Remote): JobProcessTree {
    const entry = [this.newMarker(remote), { pane, job, remote }] as const;
    const [marker] = entry;
    this.#processTrees.set(...entry);
    this.#sightings.lookSoon();
    const end = async (): Promise<void> => {
      if (remote) await this.elsewhere.end(remote, [marker]);
      await this.reaper.end(this.#ownersOf([entry]));
    };
    return { marker, end: () => this.#track(end()), release: () => this.#forgetIfUnused(marker) };
  }

  /** Tracks a private shell. Like a job's, its processes cannot be kept; `end` ends them all, once. */
  adoptPrivate(
    pane: PaneId | undefined,
    pid: () => number | undefined,
    remote?: Remote,
  ): Omit<JobProcessTree, 'release'> {
    const entry = [this.newMarker(remote), { pane, job: pid, remote }] as const;
    this.#processTrees.set(...entry);
    this.#sightings.lookSoon();
    let ending: Promise<void> | undefined;
    return { marker: entry[0], end: () => (ending ??= this.#end([entry], [])) };
  }

  /** Lets go of a durable shell, and leaves it running with all that it started. */
  leave(shell: Shell): void {
    for (const [marker, tree] of this.#processTrees)
      if (tree.shell === shell) this.#processTrees.delete(marker);
    shell.dispose(true);
  }

  /** Frees a shell that has exited and been replaced. What it left running stays its pane's. */
  retire(shell: Shell): void {
    shell.dispose();
    for (const [marker, tree] of this.#processTrees) {
      if (tree.shell !== shell) continue;
      tree.shell = undefined;
      this.#forgetIfUnused(marker);
    }
  }

  /** What these panes' shells have started and is still running. */
  async started(panes: readonly PaneId[], except: readonly Shell[] = []): Promise<StartedInPane[]> {
    const entries = this.#of(panes).filter(([, { shell }]) => !shell || !except.includes(shell));
    const elsewhere = byConnection(entries).map(async ({ remote, markers, pane }) =>
      ((await this.elsewhere.list(remote, markers)) ?? []).flatMap((process) =>
        pane ? [{ ...process, group: undefined, detached: false, pane, connection: remote.name }] : [],
      ),
    );
    const here = this.#startedHere(entries.filter(([, { remote }]) => !remote));
    return (await Promise.all([here, ...elsewhere])).flat();
  }

  /** Every tracked process on this machine, first processes too, but not a provider's own machinery. */
  async everyProcess({ withSpared = false } = {}): Promise<
    { pid: number; name: string; command: string; marker: string; pane: PaneId | undefined }[]
  > {
    const entries = this.#local();
    return (await this.reaper.list(this.#ownersOf(entries), { withShells: true, withSpared })).flatMap(
      ({ pid, name, command, group, marker }) => {
        const tree = this.#processTrees.get(marker);
        return tree && (group ?? pid) !== tree.provider?.()
          ? { pid, name, command, marker, pane: tree.pane }
          : [];
      },
    );
  }

  /** What one shell has started and is still running. */
  async startedUnder(marker: string): Promise<ListedProcess[]> {
    const tree = this.#processTrees.get(marker);
    if (!tree) return [];
    if (tree.remote) return (await this.elsewhere.list(tree.remote, [marker])) ?? [];
    return this.reaper.list(this.#ownersOf([[marker, tree]]));
  }

  /** The same for a pane's shell, without the shell itself. */
  async startedBy(shell: Shell): Promise<ListedProcess[]> {
    const [marker] = [...this.#processTrees].find(([, tree]) => tree.shell === shell) ?? [];
    return marker ? this.startedUnder(marker) : [];
  }

  /** Ends these panes' shells at once, and resolves when all that they started, except `keep`, is gone too. */
  end(panes: readonly PaneId[], keep: readonly number[] = []): Promise<void> {
    return this.#end(this.#of(panes), keep);
  }

  /**
   * Ends what an earlier run left behind, except the `durable` markers'. Call it before starting any shell. Gives how
   * many processes it ended on this machine.
   */
  endOrphans(durable: readonly string[]): Promise<number> {
    const entries = this.store
      .all()
      .filter(({ marker }) => !durable.includes(marker))
      .map(
        ({ marker, connection }) =>
          [marker, { pane: undefined, remote: parseConnection(connection) }] as const,
      );
    const ending = this.reaper.end(this.#ownersOf(entries));
    this.orphansEnded = Promise.allSettled([ending]);
    void this.#finish(entries, ending);
    return ending;
  }

  /** Resolves when no ending is under way, after which the store may close. */
  async settled(): Promise<void> {
    await Promise.allSettled([...this.#endings, this.#sightings.stop()]);
  }

  async #startedHere(entries: Entries): Promise<StartedInPane[]> {
    const processTrees = new Map(entries);
    return (await this.reaper.list(this.#ownersOf(entries))).flatMap((process) => {
      const tree = processTrees.get(process.marker);
      // A durable shell is a child of the process that stands for it.
      if (process.pid === tree?.shell?.pid) return [];
      // A provider's own group is its machinery, such as its MCP servers, which nobody would miss.
      const machinery = process.group !== undefined && process.group === tree?.provider?.();
      // A job's pipes go with Tandem, so its processes cannot be kept.
      const detached = process.detached && !tree?.job;
      return tree?.pane && !machinery ? [{ ...process, detached, pane: tree.pane }] : [];
    });
  }

  #end(entries: Entries, keep: readonly number[]): Promise<void> {
    const ending = this.reaper.end(this.#ownersOf(entries), { keep });
    for (const [marker, { shell }] of entries) {
      this.#processTrees.delete(marker);
      shell?.dispose();
    }
    return this.#finish(
      entries,
      Promise.all([ending, ...entries.map((entry) => this.#endDurable(entry, keep))]),
    );
  }

  /** Ends the entries' processes on other machines too, and forgets each marker once its processes are gone. */
  async #finish(entries: Entries, here: Promise<unknown>): Promise<void> {
    const forget = (markers: string[]): void => markers.forEach((marker) => this.forget(marker));
    const local = entries.flatMap(([marker, { remote }]) => (remote ? [] : marker));
    const elsewhere = byConnection(entries).map(({ remote, markers }) =>
      this.#track(this.elsewhere.end(remote, markers).then((tried) => forget(tried ? markers : []))),
    );
    await Promise.all([
      this.#track(here.then(() => forget(local))),
      elsewhere.length > 0 &&
        Promise.race([Promise.all(elsewhere), delay(REMOTE_WAIT_MS, 0, { ref: false })]),
    ]);
  }

  /** Until Tandem has attached, a durable shell's processes look like those of the user's own multiplexer, and are spared. */
  async #endDurable([marker, { shell }]: Entries[number], keep: readonly number[]): Promise<void> {
    if (!shell?.durability || shell.remote) return;
    await shell.durability.ended;
    await this.reaper.end([{ marker, seen: this.#sightings.of(marker) }], { keep });
  }

  #track(ending: Promise<void>): Promise<void> {
    const tracked = ending.finally(() => this.#endings.delete(tracked));
    this.#endings.add(tracked);
    return tracked;
  }

  /** A shell on another machine may outlast its connection, and is not listed, so there only a job is forgotten. */
  #forgetIfUnused(marker: string): void {
    const tree = this.#processTrees.get(marker);
    if (!tree || (tree.remote && !tree.job)) return;
    const listing = tree.remote
      ? this.elsewhere.list(tree.remote, [marker])
      : this.reaper.list([{ marker, seen: this.#sightings.of(marker) }]);
    void this.#track(listing.then((left) => (left?.length === 0 ? this.forget(marker) : undefined)));
  }

  #ownersOf(entries: Entries): Owner[] {
    return entries.map(([marker, { shell, provider, job }]) => ({
      marker,
      pid: (shell?.running && shell.durability?.leader) || (shell?.pid ?? (provider ?? job)?.()),
      aliveAt: shell?.durability?.aliveAt,
      seen: this.#sightings.of(marker),
    }));
  }

  #local(): Entries {
    return [...this.#processTrees].filter(([, { remote }]) => !remote);
  }

  #of(panes: readonly PaneId[]): Entries {
    return [...this.#processTrees].filter(([, { pane }]) => pane && panes.includes(pane));
  }
}
