import { memo, type ReactNode } from 'react';
import { CopyButton } from '../text/CopyButton';
import { lowlight } from '../text/syntax';
import { worthHighlighting } from './blocks';

interface Props {
  text: string;
  language: string;
  /** Its last line is whole. */
  closed: boolean;
}

type Token = ReturnType<typeof lowlight.highlight>['children'][number];

function draw(token: Token, key: number): ReactNode {
  if (token.type !== 'element') return token.type === 'text' && token.value;
  const { className } = token.properties;
  return (
    <span key={key} className={Array.isArray(className) ? className.join(' ') : undefined}>
      {token.children.map(draw)}
    </span>
  );
}

const Highlighted = memo(function Highlighted({ text, language }: Omit<Props, 'closed'>): ReactNode {
  return lowlight.registered(language) && worthHighlighting(text)
    ? lowlight.highlight(language, text).children.map(draw)
    : text;
});

export const CodeBlock = memo(function CodeBlock({ text, language, closed }: Props): ReactNode {
  // While it grows, it is highlighted once for each line and not for each word.
  const whole = closed ? text.length : text.lastIndexOf('\n') + 1;
  return (
    <div className="code-block copyable">
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
      <pre tabIndex={0}>
        <code>
          <Highlighted text={text.slice(0, whole)} language={language} />
          {text.slice(whole)}
        </code>
      </pre>
      <CopyButton label="Copy code" text={text} />
    </div>
  );
});
