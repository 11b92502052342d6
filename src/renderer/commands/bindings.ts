// Which key runs which command.
import type { CommandId } from '@shared/commands';
import { type Bindings, bindingsFor, shortcutLabel, shortcutOf, shortcutText } from '@shared/shortcuts';
import type { AppState } from '@shared/state';
import { useUi, type Workbench } from '../workbench';

function bindingsOf(app: AppState): Bindings {
  return bindingsFor(app.settings, app.os === 'macos');
}

export function labelOf(app: AppState, id: CommandId): string | undefined {
  const shortcut = bindingsOf(app).get(id);
  return shortcut && shortcutLabel(shortcut, app.os === 'macos');
}

export function useShortcutLabel(id: CommandId): string | undefined {
  return useUi((state) => labelOf(state.app, id));
}

/** Listens ahead of the terminals, which would otherwise send the keys to the shell. */
export function listenForShortcuts(workbench: Workbench): void {
  const listener = (event: KeyboardEvent): void => {
    const { app, dialog } = workbench.state;
    const pressed = shortcutOf(event);
    if (!pressed || dialog || event.isComposing || event.getModifierState('AltGraph')) return;
    const text = shortcutText(pressed, false);
    const [id] = [...bindingsOf(app)].find(([, shortcut]) => shortcutText(shortcut, false) === text) ?? [];
    if (!id) return;
    event.preventDefault();
    event.stopPropagation();
    workbench.run(id);
  };
  window.addEventListener('keydown', listener, { capture: true });
}
