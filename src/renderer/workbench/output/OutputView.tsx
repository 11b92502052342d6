// The end of what a command on pipes has printed. It follows new lines unless the person has scrolled up.
import './output.css';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { Output } from '@shared/api';
import { readable } from '../../transcript/text/plain';
import { followTail, NO_TAIL } from './tail';

/** About a line: this close to the end counts as at it. */
const END_SLACK_PX = 20;

interface Props {
  /** Nothing more will be printed. */
  ended: boolean;
  /** Said under the output, beside its own notes. */
  notes?: (string | false | undefined)[];
  showing: boolean;
  read: (from: number) => Promise<Output<'jobs.output'>>;
  /** Shown under the output, if there is any. */
  children?: ReactNode;
}

export function OutputView({ ended, notes = [], showing, read, children }: Props): ReactNode {
  const [tail, setTail] = useState(NO_TAIL);
  const follow = useEffectEvent((over: boolean) => followTail(tail, over, read, setTail));
  useEffect(() => (showing ? follow(ended) : undefined), [showing, ended]);

  const text = useMemo(() => readable(tail.text), [tail.text]);
  const scroller = useRef<HTMLElement>(null);
  const atEnd = useRef(true);
  const lastTop = useRef(0);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!text || !element) return undefined;
    const keepAtEnd = (): void => {
      if (!atEnd.current) return;
      element.scrollTo({ top: element.scrollHeight });
      lastTop.current = element.scrollTop;
    };
    keepAtEnd();
    // Its panel may be moved or resized, or share its edge with another.
    const observer = new ResizeObserver(keepAtEnd);
    observer.observe(element);
    return () => observer.disconnect();
  }, [text]);

  const said = [
    ...notes,
    tail.cut && 'Earlier output is left out.',
    tail.failure && `Its output cannot be read just now, and Tandem keeps trying: ${tail.failure}`,
  ];
  return (
    <>
      <section
        ref={scroller}
        className="job-output"
        aria-label="Output"
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          // Lines that wrap anew also move the end away, so only a move upwards leaves it.
          if (scrollHeight - scrollTop - clientHeight < END_SLACK_PX) atEnd.current = true;
          else if (scrollTop < lastTop.current) atEnd.current = false;
          lastTop.current = scrollTop;
        }}
      >
        {text || <span className="muted">{ended ? 'No output.' : 'No output yet.'}</span>}
      </section>
      <div className="job-bar">
        <output className="muted spacer">{said.filter(Boolean).join(' ')}</output>
        {children}
      </div>
    </>
  );
}
