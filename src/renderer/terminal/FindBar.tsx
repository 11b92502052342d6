// The find bar over a terminal. It keeps its query while closed.
import { ArrowDown, ArrowUp, CaseSensitive, type LucideIcon, Regex, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Theme } from '@shared/themes';
import { Alert } from '../ui/Alert';
import { IconButton } from '../ui/IconButton';
import { isComposing } from '../ui/ime';
import { describeMatches, type Matches, problemWith, type Query, Search } from './search';
import type { TerminalView } from './terminal-view';

export function FindBar({ view, theme }: { view: TerminalView; theme: Theme }): ReactNode {
  const { terminal, findWanted } = view;
  const [open, setOpen] = useState(false);
  const [query, setQuery] = useState<Query>({ text: '', caseSensitive: false, regex: false });
  const [matches, setMatches] = useState<Matches>({ resultIndex: -1, resultCount: 0 });
  const search = useRef<Search>(undefined);
  const field = useRef<HTMLInputElement>(null);
  const problemId = useId();

  useEffect(
    () =>
      findWanted.on(() => {
        const selected = terminal.getSelection();
        const usable = selected !== '' && !selected.includes('\n');
        flushSync(() => {
          setOpen(true);
          // With a pattern, the selection is probably just its last match.
          setQuery((last) => (usable && !last.regex ? { ...last, text: selected } : last));
        });
        field.current?.focus();
        field.current?.select();
      }),
    [terminal, findWanted],
  );
  useEffect(() => {
    if (!open) return undefined;
    const created = new Search(terminal, setMatches);
    search.current = created;
    return () => created.dispose();
  }, [terminal, open]);
  useEffect(() => {
    if (open) search.current?.start(query, theme);
  }, [open, query, theme]);
  if (!open) return null;

  const problem = problemWith(query);
  const searching = query.text !== '' && !problem;
  const none = !searching || matches.resultCount === 0;
  const close = (): void => {
    setOpen(false);
    terminal.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event)) return;
    if (event.key === 'Escape') close();
    if (event.key === 'Enter' && event.target === field.current)
      search.current?.[event.shiftKey ? 'next' : 'previous']();
  };
  const option = (name: 'caseSensitive' | 'regex', label: string, icon: LucideIcon): ReactNode => (
    <IconButton
      keepsKeyboard
      label={label}
      title={label}
      icon={icon}
      aria-pressed={query[name]}
      onClick={() => setQuery({ ...query, [name]: !query[name] })}
    />
  );
  const step = (way: 'previous' | 'next', label: string, keys: string, icon: LucideIcon): ReactNode => (
    <IconButton
      keepsKeyboard
      label={label}
      title={`${label} (${keys})`}
      icon={icon}
      disabled={none}
      onClick={() => search.current?.[way]()}
    />
  );
  return (
    <search className="find" aria-label="Find in terminal" onKeyDownCapture={onKeyDown}>
      <input
        ref={field}
        className="field"
        aria-label="Find"
        aria-invalid={problem !== undefined}
        aria-describedby={problem && problemId}
        placeholder="Find"
        value={query.text}
        onChange={(event) => setQuery({ ...query, text: event.target.value })}
      />
      <output className="find-count muted">{searching && describeMatches(matches)}</output>
      <div className="find-buttons">
        {option('caseSensitive', 'Match case', CaseSensitive)}
        {option('regex', 'Regular expression', Regex)}
        {step('previous', 'Previous match', 'Enter', ArrowUp)}
        {step('next', 'Next match', 'Shift+Enter', ArrowDown)}
        <IconButton keepsKeyboard label="Close find" title="Close find (Esc)" icon={X} onClick={close} />
      </div>
      <Alert id={problemId} text={problem} />
    </search>
  );
}
