// A process table, indexed by who started whom.
import type { ProcessInfo } from './process-info';

export class Tree {
  private readonly byPid: Map<number, ProcessInfo>;
  private readonly byParent: Map<ProcessInfo | undefined, ProcessInfo[]>;

  constructor(readonly processes: readonly ProcessInfo[]) {
    this.byPid = new Map(processes.map((info) => [info.pid, info]));
    this.byParent = Map.groupBy(processes, (info) => this.parentOf(info));
  }

  get(pid: number): ProcessInfo | undefined {
    return this.byPid.get(pid);
  }

  /** Windows goes on naming a parent that has ended, whose pid a younger process may have by now. */
  parentOf(child: ProcessInfo): ProcessInfo | undefined {
    const parent = this.byPid.get(child.parent);
    return parent && parent !== child && parent.started <= child.started ? parent : undefined;
  }

  childrenOf(parent: ProcessInfo): readonly ProcessInfo[] {
    return this.byParent.get(parent) ?? [];
  }

  /** The process, then its parent, and so on upwards. */
  ancestry(info: ProcessInfo | undefined): ProcessInfo[] {
    const line = new Set(info ? [info] : []);
    for (const member of line) line.add(this.parentOf(member) ?? member);
    return [...line];
  }

  withDescendants(roots: readonly ProcessInfo[]): Set<ProcessInfo> {
    const family = new Set(roots);
    for (const member of family) for (const child of this.childrenOf(member)) family.add(child);
    return family;
  }
}
