// One entry of a transcript. It needs an EntryActionsContext above it, and nothing else of the page.
import './entries.css';
import { Bot, Brain, ChevronRight, MonitorSmartphone, SquareTerminal } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Entry } from '@shared/transcript';
import { counted } from '@shared/wording';
import { Boundary } from '../../ui/Boundary';
import { SentTiles } from '../attachments/TileList';
import { useEntryActions, useFold } from '../entry-actions';
import { CopyButton } from '../text/CopyButton';
import { LongText } from '../text/LongText';
import { plainOutput, splitAtFences } from '../text/plain';
import { ProblemCard } from './ProblemCard';
import { Prose } from './Prose';
import { ToolCard } from './ToolCard';

interface Props {
  entry: Entry;
  /** It is the last entry, or the failure that the conversation has stopped at, so its buttons still apply. */
  last?: boolean;
  /** More of its text may be coming. */
  growing?: boolean;
  /** The agent is waiting for the person's answer. */
  asking?: boolean;
}

const SENDERS = {
  agent: { Icon: Bot, words: 'Sent by an agent' },
  device: { Icon: MonitorSmartphone, words: 'Sent from a paired device' },
};

function UserMessage({ entry }: Props): ReactNode {
  const { id, text, by = 'human', device_name, attachments, told_commands } = entry;
  const { tiles, isOwnDevice } = useEntryActions();
  const sender = by === 'human' || (by === 'device' && isOwnDevice?.(device_name)) ? undefined : SENDERS[by];
  return (
    <article className="user-message" aria-label={sender ? 'Message' : 'Your message'}>
      {sender && (
        <p className="sender">
          <sender.Icon aria-hidden />
          {device_name ? `Sent from ${device_name}` : sender.words}
        </p>
      )}
      {splitAtFences(text).map(
        (part, index) =>
          part !== '' && (
            <LongText
              key={index}
              className={index % 2 ? 'tool-text' : undefined}
              text={part}
              fold={`${id} ${index}`}
            />
          ),
      )}
      {attachments?.[0] && <SentTiles actions={tiles} refs={attachments} />}
      {told_commands && (
        <p className="sender told">
          <SquareTerminal aria-hidden />
          With {counted(told_commands.length, 'command')} that you ran
        </p>
      )}
    </article>
  );
}

function Thinking({ entry: { id, text }, growing }: Props): ReactNode {
  const [open, toggle] = useFold(`${id}`);
  return (
    <>
      <button className="entry-heading" aria-expanded={open} onClick={toggle}>
        <Brain aria-hidden />
        {growing ? 'Thinking…' : 'Thinking'}
        <ChevronRight className="chevron" aria-hidden />
      </button>
      {open && (
        <div className="thought">
          <Prose text={text} fold={`${id} text`} />
        </div>
      )}
    </>
  );
}

function Content(props: Props): ReactNode {
  const { entry, last = false, growing, asking = false } = props;
  const { kind, text, tool, problem } = entry;
  const fold = `${entry.id}`;
  if (tool) return <ToolCard id={entry.id} title={text} tool={tool} fold={fold} asking={asking} />;
  if (problem) return <ProblemCard text={text} problem={problem} fold={fold} current={last} />;
  if (kind === 'user') return <UserMessage {...props} />;
  if (kind === 'thinking') return <Thinking {...props} />;
  if (kind !== 'assistant') return <LongText className="entry-notice" text={plainOutput(text)} fold={fold} />;
  return (
    <div className="reply">
      <Prose text={text} fold={fold} />
      {!growing && <CopyButton label="Copy reply" text={text} />}
    </div>
  );
}

export const EntryView = memo(function EntryView(props: Props): ReactNode {
  const { id, kind, text, tool } = props.entry;
  return (
    <div className="entry" data-entry={id} data-kind={kind} data-status={tool?.status}>
      <Boundary instead={() => <LongText text={text} fold={`${id} plain`} />}>
        <Content {...props} />
      </Boundary>
    </div>
  );
});
