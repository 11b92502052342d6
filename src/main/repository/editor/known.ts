// The common editors: whether each has a window of its own, and how it is told a line and column.
import { programName } from '@system/programs';

export interface KnownEditor {
  windowed: boolean;
  /** The arguments that open a file at a place, with the placeholders of the `editor.command` setting. */
  place: readonly string[];
}

const SUFFIXED = ['{file}:{line}:{column}'];
const PLUS_LINE = ['+{line}', '{file}'];
const VIM = ['+call cursor({line},{column})', '{file}'];
const EMACS = ['+{line}:{column}', '{file}'];
const LONG_FLAGS = ['--line', '{line}', '--column', '{column}', '{file}'];

const EDITORS: readonly (KnownEditor & { names: string })[] = [
  { names: 'code code-insiders codium cursor windsurf', windowed: true, place: ['--goto', ...SUFFIXED] },
  { names: 'zed zeditor subl sublime_text', windowed: true, place: SUFFIXED },
  { names: 'idea webstorm pycharm goland clion rubymine phpstorm rider', windowed: true, place: LONG_FLAGS },
  { names: 'kate kwrite geany', windowed: true, place: LONG_FLAGS },
  { names: 'gedit gnome-text-editor', windowed: true, place: EMACS },
  { names: 'gvim mvim', windowed: true, place: VIM },
  { names: 'bbedit xed pluma', windowed: true, place: PLUS_LINE },
  { names: 'mate', windowed: true, place: ['--line', '{line}:{column}', '{file}'] },
  { names: 'notepad++', windowed: true, place: ['-n{line}', '-c{column}', '{file}'] },
  { names: 'notepad mousepad', windowed: true, place: ['{file}'] },
  { names: 'vim nvim', windowed: false, place: VIM },
  { names: 'vi nvi vis pico joe mg mcedit', windowed: false, place: PLUS_LINE },
  { names: 'nano', windowed: false, place: ['+{line},{column}', '{file}'] },
  // Emacs decides for itself whether to open a window, and works from a pane either way.
  { names: 'emacs emacsclient kak micro', windowed: false, place: EMACS },
  { names: 'hx helix', windowed: false, place: SUFFIXED },
];

/** Tried in this order when the user has named no editor: those with windows, then those without. */
export const FALLBACK_EDITORS: readonly string[] = [
  ...'code cursor zed zeditor codium subl idea kate gnome-text-editor gedit notepad++ notepad'.split(' '),
  ...'nvim vim hx micro nano emacs vi'.split(' '),
];

/** An unknown editor gets a pane, where a program of either kind can run, and only the file's name. */
export function describeEditor(program: string): KnownEditor {
  const name = programName(program).replace(/\.(cmd|bat|sh|basic|nox|gtk3)$/i, '');
  return (
    EDITORS.find(({ names }) => names.split(' ').includes(name)) ?? { windowed: false, place: ['{file}'] }
  );
}
