// One command's shortcut: press its button, then the new keys.
import { ChevronsRight, RotateCcw, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { type BindableId, COMMANDS, isAddedCommand } from '@shared/commands';
import { bindingKey } from '@shared/settings/describe';
import {
  chordsOf,
  rivalOf,
  type Shortcut,
  shortcutLabel,
  shortcutOf,
  shortcutText,
  swallowsTyping,
} from '@shared/shortcuts';
import { KEYBOARD_OS } from '../../client/platform';
import { Alert } from '../../ui/Alert';
import { IconButton } from '../../ui/IconButton';
import { labelOf, usualShortcut } from '../../workbench/commands/bindings';
import { bindingsOf } from '../../workbench/commands/keymap';
import { type AddedCommand, useUi, useWorkbench } from '../../workbench/workbench';
import { warningOf } from './key-warning';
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
  /** While a chord is recorded: its first key, or null until that has been pressed. */
  const [first, setFirst] = useState<Shortcut | null>();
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
  const takenBy = !label && keys[id] === undefined && usual && rivalOf(bindings, usual);
  const warning = keys[id] ? warningOf(bindings.get(id)) : undefined;
  const inFile = problems.find((problem) => problem.key === key);
  const complaint = error ?? (inFile && `Line ${inFile.line}: ${inFile.message}`);

  /** The buttons that lead here disappear, so the keyboard goes back to the one that stays. */
  const settle = (changes?: Parameters<typeof save>[0]): void => {
    setRecording(false);
    setFirst(undefined);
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
    const shortcut = first ? chordsOf(first, event)[0] : shortcutOf(event);
    if (!shortcut || event.repeat) return;
    if (plain && event.key === 'Escape') return settle();
    if (swallowsTyping(shortcut, mac) || (!first && event.getModifierState('AltGraph'))) {
      return setError(
        `${shortcutLabel(shortcut, mac)} is needed for typing. Hold ${mac ? 'Cmd or Ctrl' : 'Ctrl or Alt'} as well.`,
      );
    }
    if (first === null) return setFirst(shortcut);
    const rival = rivalOf(new Map([...bindings].filter(([other]) => other !== id)), shortcut);
    const own = bindings.get(id);
    if (own && shortcutText(own, mac) === shortcutText(shortcut, mac)) return settle();
    if (!rival) return bind(shortcut);
    settle();
    setContested({ shortcut, rival });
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
        {recording
          ? first
            ? `${shortcutLabel(first, mac)} and then…`
            : first === null
              ? 'Press the first…'
              : 'Press keys…'
          : (label ?? <span className="muted">None</span>)}
      </button>
      <IconButton
        icon={ChevronsRight}
        label={`Record a chord for ${title}`}
        title="Record two keys in a row"
        onClick={() => {
          settle();
          setRecording(true);
          setFirst(null);
        }}
      />
      <IconButton
        icon={X}
        label={`Remove the shortcut for ${title}`}
        title="Remove"
        disabled={!bindings.has(id)}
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
      {warning && <p className="binding-note">{warning}</p>}
      <Alert className="binding-note" text={complaint} />
    </li>
  );
}
