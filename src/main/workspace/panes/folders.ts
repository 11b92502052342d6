// Where a pane's processes start. A shell can start nearby when its folder has gone, since its prompt shows where it
// is. An agent or a command would act on the wrong files unseen, so it starts in its own folder or not at all.
import { RequestError } from '@shared/errors';
import type { Signal } from '@shared/signal';
import type { System } from '@system/system';
import type { Pane } from './pane';
import type { Workspaces } from './workspaces';

/** How soon a pane stops saying that its folder is gone, once that is back. */
const LOOK_AGAIN_MS = 1000;

export function folderGone(folder: string): RequestError {
  return new RequestError(409, `The folder ${folder} is gone or cannot be entered, so nothing was started.`);
}

const ownFolder = ({ record }: Pane): string => record.agentCwd ?? record.cwd;

export class Folders {
  readonly #missing = new Map<Pane, { folder: string; recheck: NodeJS.Timeout }>();

  constructor(
    private readonly system: System,
    private readonly workspaces: Workspaces,
    private readonly changed: Signal,
  ) {}

  /** The pane's directory or, if that has gone, the nearest thing to it that exists. */
  nearest(pane: Pane): string {
    const { cwd } = pane.record;
    if (this.system.canEnter(cwd)) return cwd;
    const { folder } = this.workspaces.locate(pane.id).workspace;
    return this.system.canEnter(folder) ? folder : this.system.home;
  }

  /** The folder for the pane's agent or command. Refused with 409 if it has gone. */
  own(pane: Pane): string {
    if (!this.check(pane)) throw folderGone(ownFolder(pane));
    return ownFolder(pane);
  }

  /** The folder of the pane's agent or command, while that is known to be gone. */
  missing(pane: Pane): string | null {
    return this.#missing.get(pane)?.folder ?? null;
  }

  /** Whether the pane's own folder is there. If not, the pane says so until it is. */
  check(pane: Pane): boolean {
    const [folder, before] = [ownFolder(pane), this.missing(pane)];
    const present = this.system.canEnter(folder);
    this.forget(pane);
    if (!present)
      this.#missing.set(pane, { folder, recheck: setTimeout(() => this.check(pane), LOOK_AGAIN_MS) });
    if (before !== this.missing(pane)) this.changed.emit();
    return present;
  }

  forget(pane: Pane): void {
    clearTimeout(this.#missing.get(pane)?.recheck);
    this.#missing.delete(pane);
  }
}
