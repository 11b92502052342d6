// Decides which processes belong to which shell, and which of those are left alone. It only reads the tables
// that it is given, and remembers its verdicts, because ending some processes cuts the others' ties.
import { identity, type ProcessInfo } from './process-info';
import { Tree } from './tree';

export interface Owner {
  marker: string;
  /** Only while that shell is a live child of this run of the app, or of a tmux that it is attached to, because pids are reused. */
  pid?: number;
  /** For a shell that is not Tandem's child: a time at which it had that pid, so that no younger process passes for it. */
  aliveAt?: number;
  /** The identities of processes that were seen to be its own, for a system that may hide their markers. */
  seen?: readonly string[];
}

export interface Owned {
  info: ProcessInfo;
  owner: Owner;
  isShell: boolean;
  /** It would outlive a hang-up. */
  detached: boolean;
}

export interface OwnershipQuery {
  /** Tandem's own pid. */
  self: number;
  owners: readonly Owner[];
  spared: readonly string[];
  keep?: readonly number[];
  /** Pids that were tied to a shell just before the first table was read, each with that shell's pid. */
  tied?: ReadonlyMap<number, number>;
}

/** Linux cuts a process's name to this length. */
const NAME_CHARACTERS = 15;

/** `tmux` is also the name of a process that calls itself `tmux: server`. */
function hasName(info: ProcessInfo, program: string): boolean {
  const [name, wanted] = [info.name.toLowerCase(), program.toLowerCase().replace(/\.exe$/, '')];
  return name === wanted || name.startsWith(`${wanted}:`) || name === wanted.slice(0, NAME_CHARACTERS);
}

export class Ownership {
  private readonly known = new Map<string, Owner>();
  private readonly exempt = new Set<string>();
  private isFirstTable = true;

  constructor(private readonly query: OwnershipQuery) {
    for (const owner of query.owners) for (const process of owner.seen ?? []) this.known.set(process, owner);
  }

  /** The owners' processes in this table, shells included, without those that are spared or kept. */
  find(table: readonly ProcessInfo[]): Owned[] {
    const tree = new Tree(table);
    const shells = this.shells(tree);
    const owned = this.spread(tree, this.seeds(tree, shells));
    const found: Owned[] = [];
    for (const [info, owner] of owned) {
      this.known.set(identity(info), owner);
      const isShell = shells.get(info.pid) === owner;
      if (this.isExempt(tree, shells, info, owner)) this.exempt.add(identity(info));
      else found.push({ info, owner, isShell, detached: !isShell && isDetached(tree, info, owner) });
    }
    this.isFirstTable = false;
    return found;
  }

  /** Owners by pid. A shell that has just ended still names its session; one whose pid was reused does not. */
  private shells(tree: Tree): Map<number, Owner> {
    const shells = new Map<number, Owner>();
    for (const owner of this.query.owners) {
      if (!owner.pid) continue;
      const info = tree.get(owner.pid);
      const isSame =
        info === undefined ||
        info.marker === owner.marker ||
        this.known.get(identity(info)) === owner ||
        (info.hidden && info.started <= (owner.aliveAt ?? -Infinity)) ||
        (this.isFirstTable && info.parent === this.query.self);
      if (isSame) shells.set(owner.pid, owner);
    }
    return shells;
  }

  /** The processes that point to an owner by themselves. */
  private seeds(tree: Tree, shells: ReadonlyMap<number, Owner>): Map<ProcessInfo, Owner> {
    const byMarker = new Map(this.query.owners.map((owner) => [owner.marker, owner]));
    const self = tree.get(this.query.self);
    // Tandem may have been started from a pane of an earlier run, and then its own children bear that marker.
    const ours = tree.withDescendants(self ? [self] : []);
    const marked = (info: ProcessInfo): Owner | undefined =>
      !info.marker || (info.marker === self?.marker && ours.has(info))
        ? undefined
        : byMarker.get(info.marker);
    const shell = (pid: number | undefined): Owner | undefined =>
      pid === undefined ? undefined : shells.get(pid);
    // What is older than the app is the orphan of an earlier process with the shell's pid.
    const orphaned = (info: ProcessInfo): Owner | undefined =>
      self && !tree.get(info.parent) && info.started >= self.started ? shell(info.parent) : undefined;

    const seeds = new Map<ProcessInfo, Owner>();
    for (const info of tree.processes) {
      const owner =
        this.known.get(identity(info)) ??
        shell(info.pid) ??
        shell(info.session) ??
        shell(info.group) ??
        marked(info) ??
        orphaned(info) ??
        (this.isFirstTable ? shell(this.query.tied?.get(info.pid)) : undefined);
      if (owner) seeds.set(info, owner);
    }
    return seeds;
  }

  /** Adds the children of what is owned, and the sessions and groups that it leads; never Tandem's own line. */
  private spread(tree: Tree, seeds: ReadonlyMap<ProcessInfo, Owner>): Map<ProcessInfo, Owner> {
    const untouchable = new Set([
      this.query.self,
      ...tree.ancestry(tree.get(this.query.self)).map(({ pid }) => pid),
    ]);
    const sessions = Map.groupBy(tree.processes, (info) => info.session);
    const groups = Map.groupBy(tree.processes, (info) => info.group);
    const owned = new Map([...seeds].filter(([info]) => !untouchable.has(info.pid)));
    for (const [info, owner] of owned) {
      const led = [...(sessions.get(info.pid) ?? []), ...(groups.get(info.pid) ?? [])];
      for (const member of [...tree.childrenOf(info), ...led]) {
        if (!owned.has(member) && !untouchable.has(member.pid)) owned.set(member, owner);
      }
    }
    return owned;
  }

  private isExempt(tree: Tree, shells: ReadonlyMap<number, Owner>, info: ProcessInfo, owner: Owner): boolean {
    for (const member of tree.ancestry(info)) {
      if (this.exempt.has(identity(member)) || this.query.keep?.includes(member.pid)) return true;
      // Above here is whatever Tandem itself runs under, which may well be tmux or an editor.
      if (shells.has(member.pid) || member.pid === this.query.self) return false;
      const hasLeft = !owner.pid || member.session !== owner.pid || member.ignoresHangup;
      if (hasLeft && this.query.spared.some((program) => hasName(member, program))) return true;
    }
    return false;
  }
}

function isDetached(tree: Tree, info: ProcessInfo, owner: Owner): boolean {
  if (info.ignoresHangup || info.hasTerminal === false) return true;
  if (info.session !== undefined && info.session !== owner.pid) return true;
  return !tree.ancestry(info).some(({ pid }) => pid === owner.pid);
}
