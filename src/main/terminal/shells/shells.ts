// Makes every shell, from whichever source it is handed, and keeps their screens in step with the theme and settings.
import { RequestError } from '@shared/errors';
import { ownShellId, type PaneId, type ShellId } from '@shared/ids';
import { Signal } from '@shared/signal';
import type { Appearance } from '@shared/terminal/appearance';
import { DEFAULT_APPEARANCE } from '@shared/themes';
import type { Common } from '../../storage/common';
import type { Attempt } from '../hooks/start-script';
import { storedPast } from '../output/checkpoint';
import type { ReaderPolicy } from '../output/readers';
import { SpawnError } from '../pty/request';
import type { ShellSetup } from '../setup/shell-setup';
import type { ProcessTrees } from './process-trees';
import { Shell } from './shell';
import type { ShellOptions } from './shell-options';
import type { PrivateShellRequest, ShellPart, ShellRequest, ShellSource, ShellSources } from './sources';
import { ensurePrompt } from './stand-in';

export interface ShellsOptions extends Common<'system' | 'store' | 'settings' | 'changed'> {
  shellSetup: ShellSetup;
  sources: ShellSources;
  processTrees: ProcessTrees;
}

export class Shells {
  /** A pane's shell, before it has printed anything. Private shells are not announced. */
  readonly opened = new Signal<{ pane: PaneId; shell: Shell }>();
  readonly processTrees: ProcessTrees;
  readonly #all = new Set<Shell>();
  #appearance: Appearance = DEFAULT_APPEARANCE;
  /** It starts from the time, so that a page which outlasts a restart never takes a new process for an old one. */
  #generation = Date.now();

  constructor(private readonly options: ShellsOptions) {
    this.processTrees = options.processTrees;
  }

  start(request: ShellRequest): Shell {
    const { system, shellSetup, sources } = this.options;
    const { id, pane, program, cwd, remote } = request;
    const marker = this.processTrees.newMarker(remote?.connection);
    const sourceFor = (attempt: Attempt | undefined, changes: Partial<ShellRequest> = {}): ShellSource =>
      sources.create({ ...request, ...changes }, { marker, attempt, appearance: this.#appearance });
    try {
      const attempt = request.guarded && typeof program === 'string' ? 'usual' : undefined;
      const shell = this.#openInPane(id, pane, remote ? (remote.cwd ?? '~') : cwd, sourceFor(attempt));
      // Windows has no sh to start a stand-in with.
      if (attempt && (remote || system.os !== 'windows')) {
        ensurePrompt(shell, shellSetup.namedForAgents, program === 'shared', (next) => {
          const durable = shell.durability?.unsupported === false;
          const source = sourceFor(next, { hold: undefined, durable, size: shell.output.size });
          shell.replaceProcess(source);
          source.follow?.(shell);
        });
      }
      return shell;
    } catch (error) {
      this.processTrees.forget(marker);
      if (!(error instanceof SpawnError)) throw error;
      // An error with a cause is the system's refusal, which any other command would meet too.
      const commandAtFault = typeof program !== 'string' && !error.cause && system.canEnter(cwd);
      throw commandAtFault
        ? new RequestError(400, `command: ${error.message}`)
        : new RequestError(500, error.message);
    }
  }

  /** A shell of which nothing is stored, and whose gate refuses agents. The caller ends what carries `marker`. */
  startPrivate(request: PrivateShellRequest, marker: string, readers: ReaderPolicy): Shell {
    const { id, cwd, remote } = request;
    const source = this.options.sources.createPrivate(request, marker);
    const shell = this.#open(source, { id, cwd: remote ? (remote.cwd ?? '~') : cwd, readers });
    shell.setTakenOver(true);
    return shell;
  }

  /** Takes up the durable shell that an earlier run left in this part of the pane, if there is one. */
  resume(pane: PaneId, cwd: string, part: ShellPart = 'own'): Shell | undefined {
    const source = this.options.sources.resume(pane, part, this.#appearance);
    if (!source) return undefined;
    const shell = this.#openInPane(source.drawer ?? ownShellId(pane), pane, cwd, source);
    shell.output.resume(storedPast(shell.id, this.options.store.logs, source.size));
    shell.output.screen.resize(source.size);
    if (source.progress) shell.commands.resume(source.progress);
    return shell;
  }

  /** Sets the colours that the screens give to programs that ask. Pages keep them up to date. */
  setAppearance(changes: Partial<Appearance>): void {
    const { background } = this.#appearance;
    this.#appearance = { ...this.#appearance, ...changes };
    for (const shell of this.#all) {
      if (background !== this.#appearance.background) shell.output.screen.appearanceChanged();
      shell.durability?.setAppearance(this.#appearance);
    }
  }

  applySettings(): void {
    const lines = this.options.settings()['terminal.scrollback'];
    for (const shell of this.#all) shell.output.screen.setScrollback(lines);
  }

  #openInPane(id: ShellId, pane: PaneId, cwd: string, source: ShellSource): Shell {
    const { store, changed } = this.options;
    const shell = this.#open(source, { id, cwd, store: store.logs });
    source.follow?.(shell);
    shell.changed.on(() => changed.emit());
    this.processTrees.adoptShell(source.marker, pane, shell);
    this.opened.emit({ pane, shell });
    return shell;
  }

  #open(source: ShellSource, options: Pick<ShellOptions, 'id' | 'cwd' | 'store' | 'readers'>): Shell {
    const shell = new Shell({
      ...source,
      ...options,
      generation: ++this.#generation,
      scrollback: this.options.settings()['terminal.scrollback'],
      windows: this.options.system.os === 'windows',
      appearance: () => this.#appearance,
    });
    this.#all.add(shell);
    shell.gone.on(() => this.#all.delete(shell));
    return shell;
  }
}
