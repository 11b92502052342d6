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
  /** Windows hides every environment, and macOS those of Apple's own programs. Such a process has the marker of its nearest ancestor that shows one. */
  hidden?: boolean;
  /** In the system's own unit, which on macOS is milliseconds since 1970. With the pid it identifies a process, since pids are reused. */
  started: number;
  /** Undefined on Windows. */
  hasTerminal?: boolean;
  /** Only Linux tells. */
  ignoresHangup?: boolean;
}

export function identity({ pid, started }: ProcessInfo): string {
  return `${pid}@${started}`;
}
