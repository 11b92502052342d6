// The app's windows. They come and go, and those that were open together come back together.
import type { BrowserWindow } from 'electron';
import type { KeptWindow } from '@shared/api/app';
import type { DesktopMessage } from '@shared/bridge';
import { RequestError } from '@shared/errors';
import { MAX_WINDOWS } from '@shared/limits';
import { Signal } from '@shared/signal';
import type { Backend } from './backend';
import { AppWindow } from './window';

/** How far a new window is from the one that opened it. */
const CASCADE_PX = 32;

export class Windows {
  readonly opened = new Signal<BrowserWindow>();
  /** The one that last had the focus comes last. */
  #open: AppWindow[] = [];

  constructor(
    private readonly backend: Backend,
    private readonly build: string,
    private kept: KeptWindow[],
  ) {}

  get count(): number {
    return this.#open.length;
  }

  show(): void {
    // A window that is alone shows what the services do, which a command may have changed since.
    const alone = this.kept.length === 1 && { place: '' };
    if (this.count === 0) for (const kept of this.kept) this.#add({ ...kept, ...alone });
    this.#open.at(-1)?.show();
  }

  /** For the window that last had the focus, which is brought back first if it was closed. */
  tell(message: DesktopMessage): void {
    if (this.#open.at(-1)?.window.isMinimized() !== false) this.show();
    this.#open.at(-1)?.tell(message);
  }

  #add(kept: KeptWindow): void {
    const actions = { openWindow: this.#openBeside.bind(this), closeWindows: this.#closeAll.bind(this) };
    const added = new AppWindow({ backend: this.backend, build: this.build, actions }, kept);
    const { window } = added;
    const others = (): AppWindow[] => this.#open.filter((other) => other !== added);
    const keep = (): void => this.#keep();
    this.#open.push(added);
    window.on('resize', keep).on('move', keep).webContents.on('did-navigate-in-page', keep);
    window.on('focus', () => {
      if (this.#open.includes(added)) this.#open = [...others(), added];
      keep();
    });
    window.on('closed', () => {
      this.#open = others();
      keep();
    });
    this.opened.emit(window);
  }

  #openBeside(place: string): void {
    if (this.count >= MAX_WINDOWS)
      throw new RequestError(409, `There are already ${MAX_WINDOWS} windows; close one first.`);
    const { x = 0, y = 0, width = 0, height = 0 } = this.#open.at(-1)?.kept ?? {};
    this.#add({ x: x + CASCADE_PX, y: y + CASCADE_PX, width, height, maximized: false, place });
    this.#keep();
  }

  #closeAll(): void {
    void this.backend.call('app.windows', { close_explained: true }).catch(() => undefined);
    // After the answer, which a closed window could not take.
    setImmediate(() => this.#open.splice(0).forEach(({ window }) => window.close()));
  }

  /** The last to close is kept, so that there is always one to come back. */
  #keep(): void {
    const open = this.#open.filter(({ window }) => !window.isDestroyed());
    if (open.length === 0) return;
    this.kept = open.map(({ kept }) => kept);
    // While a `tandem serve` is away there is nowhere to keep them, and the next change tries again.
    this.backend.call('app.windows', { windows: this.kept }).catch(() => undefined);
  }
}
