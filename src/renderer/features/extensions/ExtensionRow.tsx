// One extension on the settings page: its switch, its error, and removing it.
import { Trash2 } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import type { ExtensionSummary } from '@shared/api/extensions';
import { Alert, useAttempt } from '../../ui/Alert';
import { IconButton } from '../../ui/IconButton';
import { focusRef } from '../../ui/refs';
import { useWorkbench } from '../../workbench/workbench';

interface Props {
  extension: ExtensionSummary;
  /** The row has gone, and the keyboard with it. */
  onGone: () => void;
}

function stateWord({ state, error }: ExtensionSummary): string {
  if (state === 'off') return error === undefined ? 'Off' : 'Failed';
  return state === 'on' ? 'On' : 'Removed';
}

export function ExtensionRow({ extension, onGone }: Props): ReactNode {
  const { name, title, description, version, bundled, state, error } = extension;
  const { client } = useWorkbench();
  const id = useId();
  const [asking, setAsking] = useState(false);
  // Once the person has used a control that then goes, its successor takes the keyboard.
  const [used, setUsed] = useState(false);
  const [problem, report] = useAttempt();
  const attempt = (work: Promise<unknown>): void => report(work.finally(() => setAsking(false)));
  const turn = (enabled: boolean): void => attempt(client.call('extensions.switch', { name, enabled }));
  const remove = async (): Promise<void> => {
    await client.call('extensions.remove', { name });
    if (!bundled) onGone();
  };
  return (
    <li className="setting extension" aria-labelledby={id}>
      <div>
        <div className="setting-name">
          <strong id={id}>{title}</strong>
          <span className="muted extension-facts">
            {[name, version, bundled && 'comes with Tandem'].filter(Boolean).join(' · ')}
          </span>
        </div>
        <p className="muted">{description}</p>
      </div>
      <div className="extension-controls">
        <span className="muted">{stateWord(extension)}</span>
        {state === 'removed' ? (
          <button
            ref={used ? focusRef : undefined}
            className="button"
            aria-label={`Undo the removal of ${title}`}
            onClick={() => {
              setUsed(true);
              turn(true);
            }}
          >
            Undo
          </button>
        ) : (
          <>
            <input
              ref={used && !asking ? focusRef : undefined}
              className="switch"
              type="checkbox"
              role="switch"
              aria-label={title}
              aria-checked={state === 'on'}
              checked={state === 'on'}
              onChange={(event) => turn(event.target.checked)}
            />
            <IconButton
              icon={Trash2}
              title="Remove…"
              label={`Remove ${title}`}
              onClick={() => {
                setUsed(true);
                setAsking(true);
              }}
            />
          </>
        )}
      </div>
      {asking && state !== 'removed' && (
        <fieldset className="extension-question" aria-labelledby={`${id}-question`}>
          <p id={`${id}-question`}>
            Remove {title}?{' '}
            {bundled
              ? 'You can undo this here.'
              : 'Tandem deletes its copy. The folder that it came from stays.'}
          </p>
          <button ref={focusRef} className="button" onClick={() => setAsking(false)}>
            Cancel
          </button>
          <button className="button danger" onClick={() => attempt(remove())}>
            Remove
          </button>
        </fieldset>
      )}
      <Alert text={problem ?? (error === undefined ? undefined : `Turned off after an error: ${error}`)} />
    </li>
  );
}
