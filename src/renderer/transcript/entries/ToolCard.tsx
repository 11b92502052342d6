// One tool call. Commands, edits and plans are cards that start open; the rest are one line until opened.
import {
  Bot,
  ChevronRight,
  Circle,
  CircleCheck,
  Contrast,
  FileText,
  Globe,
  ListChecks,
  type LucideIcon,
  PanelBottom,
  Pencil,
  Search,
  SquareTerminal,
  Wrench,
} from 'lucide-react';
import { Fragment, type ReactNode, useMemo } from 'react';
import type { ToolCall } from '@shared/transcript';
import { readDiff } from '../diff/unified';
import { useEntryActions, useFold } from '../entry-actions';
import { CopyButton } from '../text/CopyButton';
import { LongText } from '../text/LongText';
import { plainOutput, revealed } from '../text/plain';
import { DiffCounts, DiffView } from './DiffView';
import { ToolStatus } from './ToolStatus';

interface Props {
  /** The id of its entry. */
  id: number;
  title: string;
  tool: ToolCall;
  fold: string;
  /** The agent is waiting for the person's answer. */
  asking: boolean;
}

/** Enough to see how a command ended. */
const OUTPUT_LINES = 8;
/** A one-line command up to this long is the card's heading. A longer one goes under its title. */
const HEADING_CHARS = 200;
/** An edit of more files than this starts closed. */
const OPEN_FILES = 5;

const ICONS: Record<ToolCall['kind'], LucideIcon> = {
  command: SquareTerminal,
  edit: Pencil,
  read: FileText,
  search: Search,
  fetch: Globe,
  delegate: Bot,
  plan: ListChecks,
  other: Wrench,
};
const STEPS = {
  pending: { Icon: Circle, word: 'To do' },
  in_progress: { Icon: Contrast, word: 'In progress' },
  completed: { Icon: CircleCheck, word: 'Done' },
};

function Plan({ steps }: { steps: NonNullable<ToolCall['plan']> }): ReactNode {
  return (
    <ul className="plan">
      {steps.map(({ text, status }, index) => {
        const { Icon, word } = STEPS[status];
        return (
          <li key={index} data-step={status}>
            <Icon aria-label={word} />
            <span>{text}</span>
          </li>
        );
      })}
    </ul>
  );
}

function SubagentLink({ id, title }: { id: string; title: string }): ReactNode {
  const actions = useEntryActions();
  return (
    actions.openSubagent && (
      <div className="tool-note subagent-link">
        <button aria-label={`Show its steps: ${title}`} onClick={() => actions.openSubagent?.(id)}>
          Show its steps
        </button>
      </div>
    )
  );
}

export function ToolCard({ id, title, tool, fold, asking }: Props): ReactNode {
  const actions = useEntryActions();
  const { kind, command, input, plan = [], shared } = tool;
  const diffs = useMemo(
    () => tool.diffs?.map(({ path, unified }) => ({ path, ...readDiff(unified) })) ?? [],
    [tool.diffs],
  );
  const output = useMemo(() => plainOutput(tool.output ?? ''), [tool.output]);
  const boxed = Boolean(command) || diffs.length > 0 || plan.length > 0;
  // While an edit is being asked about, the approval shows its diff.
  const [open, toggle] = useFold(fold, boxed && diffs.length <= (asking ? 0 : OPEN_FILES));

  const headed = command && command.length <= HEADING_CHARS && !command.includes('\n');
  // What an edit or a plan prints when it works says no more than its card does.
  const printed = output !== '' && (tool.status !== 'done' || (diffs.length === 0 && plan.length === 0));
  const parts = Boolean((command && !headed) || input || printed) || diffs.length + plan.length > 0;
  const Icon = ICONS[kind];
  const argument = (part: string, text: string): ReactNode => (
    <LongText className="tool-text" text={revealed(text)} fold={`${fold} ${part}`} lines={OUTPUT_LINES} />
  );
  const heading = (
    <>
      {shared ? (
        <PanelBottom aria-label="In the shared shell">
          <title>In the shared shell</title>
        </PanelBottom>
      ) : (
        <Icon aria-hidden />
      )}
      {headed ? (
        <code title={title}>{revealed(command)}</code>
      ) : (
        <span className="clip" title={title}>
          {revealed(title || tool.name)}
        </span>
      )}
      {diffs.length > 0 && <DiffCounts diffs={diffs} />}
      {plan.length > 0 && (
        <span className="tool-progress">
          {plan.filter(({ status }) => status === 'completed').length} of {plan.length}
        </span>
      )}
      {parts && <ChevronRight className="chevron" aria-hidden />}
      {(plan.length === 0 || tool.status !== 'done') && <ToolStatus tool={tool} asking={asking} />}
    </>
  );
  return (
    <div className="tool" data-boxed={boxed || undefined}>
      {parts ? (
        <button className="entry-heading" aria-expanded={open} onClick={toggle}>
          {heading}
        </button>
      ) : (
        <div className="entry-heading">{heading}</div>
      )}
      {open && parts && (
        <div className="tool-body">
          {command && !headed && argument('command', command)}
          {input && argument('input', input)}
          {plan.length > 0 && <Plan steps={plan} />}
          {diffs.map((diff, index) => (
            <Fragment key={index}>
              {(diffs.length > 1 || !title.includes(diff.path.split(/[\\/]/).at(-1) ?? '')) && (
                <div className="tool-note">
                  <span className="plain-text">{revealed(diff.path)}</span>
                  {diffs.length > 1 && <DiffCounts diffs={[diff]} />}
                </div>
              )}
              <DiffView name={diff.path} diff={diff} fold={`${fold} diff ${index}`} />
            </Fragment>
          ))}
          {printed && (
            <div className="copyable">
              <LongText
                className="tool-text muted"
                text={output}
                fold={`${fold} output`}
                lines={OUTPUT_LINES}
                from={kind === 'command' ? 'end' : 'start'}
              />
              <CopyButton label="Copy output" text={output} />
            </div>
          )}
        </div>
      )}
      {tool.subagent && <SubagentLink id={tool.subagent} title={title} />}
      {actions.cardActions?.({ id, name: tool.name, kind, ...(command && { command }) })}
    </div>
  );
}
