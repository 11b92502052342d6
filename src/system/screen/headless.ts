/** Loads headless xterm, and builds terminals that emulate exactly as the views do. */
import { createRequire } from 'node:module';
import type * as Headless from '@xterm/headless';
import type { Size } from '@shared/size';
import { adjustEmulation, emulationOptions } from '@shared/terminal/emulation';

interface GraphemesModule {
  UnicodeGraphemesAddon: new () => Headless.ITerminalAddon;
}

const load = createRequire(import.meta.url);
const { Terminal } = load('@xterm/headless') as typeof Headless;
const { UnicodeGraphemesAddon } = loadGraphemes();

/** The addon reads its width table from the start of a Buffer's memory, which a pooled one shares. */
function loadGraphemes(): GraphemesModule {
  const { poolSize } = Buffer;
  Buffer.poolSize = 0;
  try {
    return load('@xterm/addon-unicode-graphemes') as GraphemesModule;
  } finally {
    Buffer.poolSize = poolSize;
  }
}

export function createTerminal({ rows, cols }: Size, scrollback: number): Headless.Terminal {
  const terminal = new Terminal({ ...emulationOptions(scrollback), rows, cols });
  terminal.loadAddon(new UnicodeGraphemesAddon());
  adjustEmulation(terminal);
  return terminal;
}
