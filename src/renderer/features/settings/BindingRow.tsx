// One command's shortcut: press its button, then the new keys.
import { RotateCcw, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { type BindableId, COMMANDS, isAddedCommand } from '@shared/commands';
import { bindingKey } from '@shared/settings/describe';
import {
  commandFor,
  type Shortcut,
  shortcutLabel,
  shortcutOf,
  shortcutText,
  swallowsTyping,
} from '@shared/shortcuts';
import { KEYBOARD_OS } from '../../client/platform';
import { Alert } from '../../ui/Alert';
import { IconButton } from '../../ui/IconButton';
import { bindingsOf, labelOf, usualShortcut } from '../../workbench/commands/bindings';
import { type AddedCommand, useUi, useWorkbench } from '../../workbench/workbench';
import { useSave } from './use-save';

/** A command that no extension offers at the moment has only its id. */
export function titleOf(added: readonly AddedCommand[], id: BindableId): string {
  const command = isAddedCommand(id) ? added.find((each) => each.id === id) : COMMANDS[id];
  return command?.title.replace('…', '') ?? `${id} (not available)`;
}

export function BindingRow({ id }: { id: BindableId }): ReactNode {
  const app = useUi((state) => state.app);
  const added = useStore(useWorkbench().addedCommands);
  const { error, setError, save } = useSave();
  const [recording, setRecording] = useState(false);
  /** A shortcut that another command has, until the person decides between them. */
  const [contested, setContested] = useState<{ shortcut: Shortcut; rival: BindableId }>();
  const recorder = useRef<HTMLButtonElement>(null);
  const mac = KEYBOARD_OS === 'macos';
  const { keys, written, problems } = app.settings;
  const key = bindingKey(id);
  const title = titleOf(added, id);
  const label = labelOf(app, id);
  const bindings = bindingsOf(app);
  const usual = usualShortcut(id);
  const takenBy = !label && keys[id] === undefined && usual && commandFor(bindings, usual);
  const inFile = problems.find((problem) => problem.key === key);
  const complaint = error ?? (inFile && `Line ${inFile.line}: ${inFile.message}`);

  /** The buttons that lead here disappear, so the keyboard goes back to the one that stays. */
  const settle = (changes?: Parameters<typeof save>[0]): void => {
    setRecording(false);
    setContested(undefined);
    setError(undefined);
    recorder.current?.focus();
    if (changes) void save(changes);
  };
  const bind = (shortcut: Shortcut, rival?: BindableId): void => {
    // A default gives way by itself, and comes back when this one is reset.
    const unbound = rival && keys[rival] ? { [bindingKey(rival)]: null } : {};
    settle({ set: { ...unbound, [key]: shortcutText(shortcut, mac) } });
  };
  const record = (event: KeyboardEvent): void => {
    const plain = !event.ctrlKey && !event.altKey && !event.metaKey;
    if (!recording || (plain && event.key === 'Tab')) return;
    event.preventDefault();
    const shortcut = shortcutOf(event);
    if (!shortcut || event.repeat) return;
    if (plain && event.key === 'Escape') return settle();
    if (swallowsTyping(shortcut, mac) || event.getModifierState('AltGraph')) {
      return setError(
        `${shortcutLabel(shortcut, mac)} is needed for typing. Hold ${mac ? 'Cmd or Ctrl' : 'Ctrl or Alt'} as well.`,
      );
    }
    const rival = commandFor(bindings, shortcut);
    if (!rival) return bind(shortcut);
    settle();
    if (rival !== id) setContested({ shortcut, rival });
  };

  return (
    <li className="binding" data-command={id}>
      <span className="clip" title={key}>
        {title}
      </span>
      <button
        ref={recorder}
        className="binding-keys"
        aria-label={recording ? `Press keys for ${title}, or Escape` : `Change ${title}: ${label ?? 'None'}`}
        aria-pressed={recording}
        onClick={() => {
          settle();
          setRecording(!recording);
        }}
        onKeyDown={record}
        onBlur={() => setRecording(false)}
      >
        {recording ? 'Press keys…' : (label ?? <span className="muted">None</span>)}
      </button>
      <IconButton
        icon={X}
        label={`Remove the shortcut for ${title}`}
        title="Remove"
        disabled={!label}
        onClick={() => settle({ set: { [key]: null } })}
      />
      <IconButton
        icon={RotateCcw}
        label={`Reset ${title}`}
        title={`Reset to ${usual ? shortcutLabel(usual, mac) : 'none'}`}
        disabled={!written.includes(key)}
        onClick={() => settle({ reset: [key] })}
      />
      {contested && (
        <div className="binding-note" role="alert">
          <span className="spacer">
            {shortcutLabel(contested.shortcut, mac)} already runs {titleOf(added, contested.rival)}.
          </span>
          <button className="button small" onClick={() => bind(contested.shortcut, contested.rival)}>
            Use it here
          </button>
          <button className="button small" onClick={() => settle()}>
            Cancel
          </button>
        </div>
      )}
      {takenBy && (
        <p className="binding-note">
          Its usual {shortcutLabel(usual, mac)} now runs {titleOf(added, takenBy)}.
        </p>
      )}
      <Alert className="binding-note" text={complaint} />
    </li>
  );
}
