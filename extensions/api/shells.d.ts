// Private shells, for a server half. Shared shells and jobs are reached through `call`.

/** A route that returns one serves its feed, and a client half shows it with `views.Terminal`. */
export interface PrivateShell {
  readonly id: string;
  /** Where it started. */
  readonly cwd: string;
  /** It still runs, but its last reader has gone, as when its window was closed or reloaded. */
  readonly deserted: boolean;
  /** False, and nothing is written, if it has ended or too much input already waits. */
  write(text: string): boolean;
  /** A `Terminal` that is showing has the last word. Rows and columns outside 2 to 1,000 are refused with a 400. */
  resize(size: { rows: number; cols: number }): void;
  /** Ends it, and all that it started. */
  close(): Promise<void>;
  /** Resolves when it has gone, for whatever reason. One that exits stays until then, so that its output can be read. */
  readonly closed: Promise<void>;
}

export interface ShellsApi {
  /**
   * Starts a login shell that no agent reaches, in a pane's folder or else at home. It ends with that pane, with the
   * extension, and after five minutes with nobody watching, which a pane's outlasts while something runs in it. Throws a
   * refusal if there is no such pane, if 64 are open, or if it cannot be started.
   */
  openShell(options?: { pane?: string }): PrivateShell;
}
