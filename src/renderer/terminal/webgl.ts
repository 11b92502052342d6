// WebGL for a view while it shows. Chromium keeps only about 16 contexts and evicts the oldest, so hidden views give
// theirs up. With no context, xterm draws with the DOM.
import { WebglAddon } from '@xterm/addon-webgl';
import type { Terminal } from '@xterm/xterm';

export class Webgl {
  #addon: WebglAddon | undefined;

  /** `onSwitch` is told of each change of renderer, since the two round a cell's width differently. */
  constructor(
    private readonly terminal: Terminal,
    private readonly onSwitch: () => void,
  ) {}

  acquire(): void {
    if (this.#addon) return;
    const addon = new WebglAddon();
    try {
      this.terminal.loadAddon(addon);
      this.#addon = addon;
      addon.onContextLoss(() => this.release());
    } catch {
      // This machine has no WebGL, which is what the DOM renderer is for.
      addon.dispose();
    }
    this.#switched();
  }

  release(): void {
    if (!this.#addon) return;
    const canvases = [
      ...(this.terminal.screenElement?.querySelectorAll<HTMLCanvasElement>('canvas:not(.pictures)') ?? []),
    ];
    this.#addon.dispose();
    this.#addon = undefined;
    // Disposing leaves the context to the garbage collector, and it counts against the limit until then.
    for (const canvas of canvases)
      canvas.getContext('webgl2')?.getExtension('WEBGL_lose_context')?.loseContext();
    this.#switched();
  }

  #switched(): void {
    this.terminal.element?.setAttribute('data-renderer', this.#addon ? 'webgl' : 'dom');
    this.onSwitch();
  }
}
