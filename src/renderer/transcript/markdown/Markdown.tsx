// Untrusted Markdown. HTML stays text, an image is only a link to it, and the page decides what a click on a link does.
import './markdown.css';
import { Square, SquareCheck } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { KeepSelection } from '../text/KeepSelection';
import { LongText } from '../text/LongText';
import { splitBlocks } from './blocks';
import { CodeBlock } from './CodeBlock';
import { Link } from './Link';
import { linkPlaces } from './places';

/** Definitions would vanish, since what refers to them is in another block. Left as text, their addresses are links. */
const LEFT_AS_TEXT = ['htmlFlow', 'htmlText', 'definition', 'gfmFootnoteDefinition'];

function leaveAsText(this: { data(): object }): void {
  const data: { micromarkExtensions?: object[] } = this.data();
  (data.micromarkExtensions ??= []).push({ disable: { null: LEFT_AS_TEXT } });
}

const COMPONENTS: Components = {
  a: Link,
  img: ({ src, alt }) => <Link href={src}>{alt ? `Image: ${alt}` : 'Image'}</Link>,
  input: ({ checked }) => (checked ? <SquareCheck aria-label="Done" /> : <Square aria-label="To do" />),
  table: ({ children }) => (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard
    <div className="table-scroll" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  // Code inside a list or a quote.
  pre({ node }) {
    const [code] = node?.children ?? [];
    if (code?.type !== 'element') return null;
    const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('');
    const language = String(code.properties.className ?? '').replace('language-', '');
    return <CodeBlock text={text.replace(/\n$/, '')} language={language} closed />;
  },
};
const PLUGINS = [remarkGfm, leaveAsText, linkPlaces];
/** `Link` judges each address, and shows the ones that it refuses. */
const unchanged = (url: string): string => url;

const Parsed = memo(function Parsed({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={unchanged}>
      {text}
    </ReactMarkdown>
  );
});

export function Markdown({ text, fold }: { text: string; fold: string }): ReactNode {
  return (
    <KeepSelection className="markdown">
      {splitBlocks(text).map((block, index) => {
        if (block.kind === 'code') return <CodeBlock key={index} {...block} />;
        if (block.kind === 'markdown') return <Parsed key={index} text={block.text} />;
        return <LongText key={index} text={block.text} fold={`${fold} block ${index}`} />;
      })}
    </KeepSelection>
  );
}
