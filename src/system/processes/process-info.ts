// One row of the process table, the same on every system.

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Undefined on Windows. */
  group?: number;
  /** Undefined on Windows, and on macOS for a process that has no terminal and leads no session. */
  session?: number;
  name: string;
  command: string;
  /** Undefined when it has none, or when its environment cannot be read, as always on Windows. */
  marker?: string;
  /** In the system's own unit. With the pid it identifies a process, since pids are reused. */
  started: number;
  /** Undefined on Windows. */
  hasTerminal?: boolean;
  /** Only Linux tells. */
  ignoresHangup?: boolean;
}

export function identity({ pid, started }: ProcessInfo): string {
  return `${pid}@${started}`;
}
