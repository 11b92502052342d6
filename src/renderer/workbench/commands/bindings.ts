// Which key runs which command.
import { type BindableId, COMMAND_IDS, type CommandId, isAddedCommand } from '@shared/commands';
import {
  commandFor,
  defaultShortcut,
  type Shortcut,
  shortcutLabel,
  shortcutOf,
  shortcutText,
} from '@shared/shortcuts';
import type { AppState } from '@shared/state';
import { IN_BROWSER, KEYBOARD_OS } from '../../client/platform';
import { clipboardKey } from '../../terminal/platform-keys';
import { isClosing } from '../../ui/first-click';
import { currentPane } from '../current';
import { currentComposer } from '../keyboard';
import { useUi, type Workbench } from '../workbench';
import { inBrowser } from './browser-keys';
import { Chords } from './chords';
import { bindingsOf, chordsIn, MAC } from './keymap';
import { TypeAhead } from './type-ahead';

/** The commands that this page lists. A browser could not start Tandem again, so it does not offer to quit. */
export const OFFERED_COMMANDS = COMMAND_IDS.filter((id) => !(IN_BROWSER && id === 'app.quit'));

export function usualShortcut(id: BindableId): Shortcut | undefined {
  const shortcut = defaultShortcut(id, MAC);
  return shortcut && IN_BROWSER ? inBrowser(shortcut, MAC) : shortcut;
}

export function labelOf(app: AppState, id: BindableId): string | undefined {
  const shortcut = bindingsOf(app).get(id) ?? chordsIn(app).find(([bound]) => bound === id)?.[1];
  return shortcut && shortcutLabel(shortcut, MAC);
}

export function useShortcutLabel(id: BindableId): string | undefined {
  return useUi((state) => labelOf(state.app, id));
}

/** The browser's own paste needs no permission, which reading the clipboard does, so its keys are left to it. */
function browserPastes({ state }: Workbench, event: KeyboardEvent): boolean {
  const pressed = shortcutOf(event);
  if (!IN_BROWSER || !event.isTrusted || !pressed || state.dialog) return false;
  if (clipboardKey(KEYBOARD_OS, event, false) === 'paste') return true;
  const usual = shortcutText(pressed, MAC) === (MAC ? 'Cmd+V' : 'Ctrl+Shift+V');
  return usual && commandFor(bindingsOf(state.app), pressed) === 'edit.paste';
}

/** With Mod, these keys select or jump in text. A field that has no text leaves them to the shortcuts. */
function editsText({ key, target, metaKey, altKey, ctrlKey }: KeyboardEvent): boolean {
  if (metaKey && (altKey || ctrlKey)) return false;
  const field =
    target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement ? target : undefined;
  return /^(Arrow|Home|End|Backspace|Delete)/.test(key) && !!field?.value && !field.closest('.xterm');
}

/**
 * macOS gives the menus every key that the page leaves alone, and they would run its command beneath a dialog. The
 * Edit menu must still get its keys there, since a Mac's text fields have no others; a closing one closes the dialog.
 */
function keepFromMenus({ state }: Workbench, event: KeyboardEvent): void {
  const pressed = MAC && !IN_BROWSER && !editsText(event) ? shortcutOf(event) : undefined;
  const id = pressed && commandFor(bindingsOf(state.app), pressed);
  if (id && !id.startsWith('edit.') && id !== 'app.quit' && (event.repeat || !isClosing(id)))
    event.preventDefault();
}

/** Runs what was chosen in the system's menus, by its key or with the pointer. */
export function runFromMenu(home: Workbench, id: CommandId): void {
  const dialog = document.querySelector<HTMLDialogElement>('dialog:modal');
  if (dialog && isClosing(id)) dialog.requestClose();
  else home.page.getState().shown.run(id);
}

/** Listens ahead of the terminals, which would otherwise send the keys to the shell. */
export function listenForShortcuts(home: Workbench, signal?: AbortSignal): void {
  const typeAhead = new TypeAhead(home);
  const chords = new Chords(home);
  const shown = (): Workbench => home.page.getState().shown;
  const run = (id: BindableId, event: KeyboardEvent): boolean => {
    if (!isAddedCommand(id)) {
      if (!(event.repeat && isClosing(id))) typeAhead.run(id);
      return true;
    }
    // While the command's extension is off, its shortcut goes on to the shell.
    const workbench = shown();
    const added = workbench.addedCommands.getState().find((command) => command.id === id);
    void added?.run(currentPane(workbench.state.app));
    return added !== undefined;
  };
  const take = (event: KeyboardEvent): boolean => {
    const { app, dialog } = home.state;
    const pressed = shortcutOf(event);
    if (!pressed || dialog || event.isComposing || event.getModifierState('AltGraph')) return false;
    if (editsText(event)) return false;
    if (chords.begin(pressed)) return true;
    const bindings = bindingsOf(app);
    // The desktop's shortcuts work in a browser too, wherever the browser lets the page have them.
    const id =
      commandFor(bindings, pressed) ??
      (IN_BROWSER ? commandFor(bindings, inBrowser(pressed, MAC)) : undefined);
    return id !== undefined && run(id, event);
  };
  const listener = (event: KeyboardEvent): void => {
    const workbench = shown();
    workbench.lead();
    const held = typeAhead.hold(event);
    const second = held || workbench.state.dialog ? undefined : chords.finish(event);
    if (second === 'plain') return;
    if (second) {
      if (second !== 'spent') run(second, event);
      event.preventDefault();
      return event.stopPropagation();
    }
    // Most keys type a character, and cannot be shortcuts.
    if (!held && event.key.length === 1 && !(event.ctrlKey || event.metaKey || event.altKey)) return;
    if (!held && browserPastes(workbench, event)) {
      if (!document.activeElement?.matches(':read-write')) currentComposer(workbench)?.focus();
      return event.stopPropagation();
    }
    if (!held && !take(event)) return keepFromMenus(home, event);
    event.preventDefault();
    event.stopPropagation();
  };
  window.addEventListener('keydown', listener, { capture: true, signal });
  for (const type of ['blur', 'pointerdown'])
    window.addEventListener(type, () => chords.cancel(), { signal });
}
