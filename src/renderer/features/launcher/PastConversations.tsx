// The launcher's list of a folder's past conversations. The keyboard stays in the search field, which steers the list.
/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus */
import { type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import type { PastConversation, ProviderSummary } from '@shared/api/agents';
import { QUERY_CHARS } from '@shared/api/history';
import { RequestError } from '@shared/errors';
import { providerName } from '@shared/providers';
import type { PaneState } from '@shared/state';
import { usePolled } from '../../client/use-polled';
import { revealed } from '../../transcript/text/plain';
import { Alert, useAttempt } from '../../ui/Alert';
import { revealRef } from '../../ui/refs';
import { whenText } from '../../ui/times';
import { FormDialog } from '../../workbench/dialogs/FormDialog';
import { goToPane } from '../../workbench/keyboard';
import { useWorkbench } from '../../workbench/workbench';
import { plainMessage } from './lookups';
import { type Choices, rememberChoices } from './memory';
import { paneFields, PlaceRow, ViewRow } from './rows';

interface Props {
  cwd: string;
  providers: readonly ProviderSummary[];
  neighbour: PaneState | undefined;
  choices: Choices;
  onChoose: (choices: Choices) => void;
  /** The rows above the list. */
  children: ReactNode;
}

/** More than anyone scrolls through. Searching finds the rest. */
const LISTED = 200;
const STEPS: Readonly<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1, PageUp: -6, PageDown: 6 };

function factsOf(
  { provider, cwd, block_id, updated_ms }: PastConversation,
  folder: string | undefined,
): string {
  const place = cwd !== folder && cwd.split(/[\\/]/).at(-1);
  return [block_id && 'Open now', place, providerName(provider), whenText(updated_ms, new Date())]
    .filter(Boolean)
    .join(' · ');
}

export function PastConversations({ cwd, providers, neighbour, children, ...choosing }: Props): ReactNode {
  const workbench = useWorkbench();
  const { client } = workbench;
  const { choices } = choosing;
  const id = useId();
  const [query, setQuery] = useState('');
  const [selected, setSelected] = useState<string>();
  const [deleting, setDeleting] = useState<string>();
  const [failure, attempt] = useAttempt();
  const wanted = { cwd, query, limit: LISTED };
  const { value, problem, refresh } = usePolled(
    (name, input) => client.call(name, input),
    'past.list',
    wanted,
    true,
    '',
  );
  const all = value?.conversations ?? [];
  const index = Math.max(
    all.findIndex((each) => each.id === selected),
    0,
  );
  const current = all[index];
  const agentOf = (past: PastConversation | undefined): Parameters<typeof paneFields>[1] => {
    const provider = providers.find((each) => each.id === past?.provider);
    return { provider, conversation: choices.conversation || provider?.text_interface === false };
  };

  const resume = async (): Promise<void> => {
    // Enter can come before the answer to what was typed last.
    const past = selected
      ? current
      : (await client.call('past.list', { ...wanted, limit: 1 })).conversations[0];
    if (!past) throw new Error('There is no conversation to resume.');
    if (past.block_id) {
      await goToPane(workbench, past.block_id);
      return;
    }
    const fields = paneFields(workbench, agentOf(past), choices, neighbour);
    await client.call('panes.create', {
      ...fields,
      provider: past.provider,
      resume: past.id,
      cwd: past.cwd,
      focus: true,
    });
    rememberChoices(choices);
  };
  const steer = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    setSelected(all[Math.min(Math.max(index + step, 0), all.length - 1)]?.id);
  };
  const remove = (past: PastConversation): void => {
    setDeleting(undefined);
    document.getElementById(`${id}-search`)?.focus();
    attempt(client.call('past.delete', { id: past.id }).then(refresh));
  };
  const empty = query.trim() ? 'No conversation matches.' : 'No conversation has been held in this folder.';
  return (
    <FormDialog
      title="Resume a conversation"
      className="launcher"
      action={current?.block_id ? 'Go to It' : 'Resume'}
      hint={
        <>
          <kbd>↑</kbd> <kbd>↓</kbd> choose · <kbd>Enter</kbd> resumes
        </>
      }
      explain={plainMessage}
      onSubmit={resume}
    >
      {children}
      <div className="past">
        <input
          id={`${id}-search`}
          className="field"
          data-autofocus
          role="combobox"
          aria-label="Search"
          aria-expanded={all.length > 0}
          aria-controls={id}
          aria-activedescendant={current && `${id}-${index}`}
          placeholder="Search titles and first messages"
          maxLength={QUERY_CHARS}
          value={query}
          onChange={(event) => {
            setQuery(event.target.value);
            setSelected(undefined);
          }}
          onKeyDown={steer}
        />
        {all.length === 0 ? (
          <output id={id} className="past-list muted">
            {problem ? plainMessage(new RequestError(400, problem)) : value ? empty : 'Looking…'}
          </output>
        ) : (
          <div
            id={id}
            className="past-list"
            role="listbox"
            aria-label="Past conversations"
            tabIndex={-1}
            onMouseDown={(event) => event.preventDefault()}
          >
            {all.map((past, at) => (
              <div
                key={past.id}
                id={`${id}-${at}`}
                ref={at === index ? revealRef : undefined}
                role="option"
                aria-selected={at === index}
                title={past.title}
                onClick={() => setSelected(past.id)}
                onDoubleClick={(event) => event.currentTarget.closest('form')?.requestSubmit()}
              >
                <span className="clip">{revealed(past.title)}</span>
                <span className="muted clip">{factsOf(past, value?.folder)}</span>
              </div>
            ))}
          </div>
        )}
        <p className="past-note muted">
          {current?.kept && deleting === current.id ? (
            <>
              <span>Delete it for good? {providerName(current.provider)}’s own record stays.</span>
              <button type="button" className="button small danger" onClick={() => remove(current)}>
                Delete
              </button>
            </>
          ) : current?.kept ? (
            <>
              <span>Tandem keeps its transcript for 30 days after its pane closed.</span>
              <button type="button" className="button small" onClick={() => setDeleting(current.id)}>
                Delete Transcript…
              </button>
            </>
          ) : (
            value?.more && `These are the newest ${LISTED}. Search for an older one.`
          )}
        </p>
        <Alert text={failure} />
      </div>
      <ViewRow agent={agentOf(current)} {...choosing} />
      <PlaceRow neighbour={neighbour} {...choosing} />
    </FormDialog>
  );
}
