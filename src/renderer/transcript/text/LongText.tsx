// Plain text, of which only a few lines are in the page until the person asks for the rest.
import type { ReactNode } from 'react';
import { useFold } from '../entry-actions';
import { KeepSelection } from './KeepSelection';
import { excerpt, showAllText } from './plain';

interface Props {
  text: string;
  /** Its key in `EntryActions.folds`. */
  fold: string;
  lines?: number;
  from?: 'start' | 'end';
  className?: string;
}

/** About a screenful. */
const PROSE_LINES = 30;

export function ShowAll(props: { open: boolean; lines: number; onClick: () => void }): ReactNode {
  return (
    <button className="show-all" aria-expanded={props.open} onClick={props.onClick}>
      {props.open ? 'Show less' : showAllText(props.lines)}
    </button>
  );
}

export function LongText({ text, fold, lines = PROSE_LINES, from = 'start', className }: Props): ReactNode {
  const [open, toggle] = useFold(fold);
  const part = excerpt(text, lines, from);
  const button = part !== undefined && (
    <ShowAll open={open} lines={text.split('\n').length} onClick={toggle} />
  );
  return (
    <div className={className}>
      {from === 'end' && button}
      <KeepSelection className="plain-text">{open ? text : (part ?? text)}</KeepSelection>
      {from === 'start' && button}
    </div>
  );
}
