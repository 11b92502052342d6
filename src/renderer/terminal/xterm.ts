// An xterm that shows a feed: set up to agree with the shell's screen cell for cell, and to answer nothing.
import '@fontsource-variable/jetbrains-mono/wght.css';
import '@xterm/xterm/css/xterm.css';
import './symbols.css';
import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes';
import { type ITerminalOptions, type ITheme, Terminal } from '@xterm/xterm';
import type { FeedEvent } from '@shared/feed';
import { adjustEmulation, emulationOptions } from '@shared/terminal/emulation';
import { muteQueries } from '@shared/terminal/mute';
import type { Theme } from '@shared/themes';
import { append, repaint, resize } from './feeding';
import { drawOnlyInFrames } from './internals';

export const BUNDLED_FONT = "'JetBrains Mono Variable', 'Tandem Symbols', ui-monospace, monospace";

/** xterm measures its cell once, so the font must be there before any terminal opens. */
export async function loadFont(): Promise<void> {
  await Promise.allSettled([document.fonts.load(`13px ${BUNDLED_FONT}`)]);
}

const ANSI_NAMES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'].flatMap(
  (name, index) => [
    [name, index] as const,
    [`bright${name.charAt(0).toUpperCase()}${name.slice(1)}`, index + 8] as const,
  ],
);

function xtermTheme({ foreground, background, cursor, ansi }: Theme): ITheme {
  return {
    foreground,
    background,
    cursor,
    cursorAccent: background,
    selectionBackground: `${cursor}4d`,
    overviewRulerBorder: '#00000000',
    ...Object.fromEntries(ANSI_NAMES.map(([name, index]) => [name, ansi[index]])),
  };
}

/**
 * Programs pick their colours for a dark background, so on a light one text is darkened to WCAG's AA ratio. On a
 * dark one 1 leaves every colour as it was asked for.
 */
const MINIMUM_CONTRAST = { light: 4.5, dark: 1 };

export function themeOptions(theme: Theme): Pick<ITerminalOptions, 'theme' | 'minimumContrastRatio'> {
  return { theme: xtermTheme(theme), minimumContrastRatio: MINIMUM_CONTRAST[theme.scheme] };
}

export function createTerminal(options: ITerminalOptions & { scrollback: number }): Terminal {
  const terminal = new Terminal({
    fontFamily: BUNDLED_FONT,
    ...options,
    ...emulationOptions(options.scrollback),
  });
  terminal.loadAddon(new UnicodeGraphemesAddon());
  adjustEmulation(terminal);
  muteQueries(terminal);
  drawOnlyInFrames(terminal);
  return terminal;
}

/** Applies a feed's event in order with those before it. `parsed` is called once any bytes in it have been. */
export function paint(terminal: Terminal, event: FeedEvent, parsed?: (bytes: number) => void): void {
  if (event.type === 'append') append(terminal, event.data, () => parsed?.(event.data.length));
  if (event.type === 'size') resize(terminal, event);
  if (event.type === 'snapshot') repaint(terminal, event, () => parsed?.(event.data.length));
}
