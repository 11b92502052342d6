// A link in untrusted Markdown: to the web, or to a file that the page has found. Any other is only text.
import { type MouseEvent, type ReactNode, useEffect, useState } from 'react';
import { LINK_REFUSED, openableUrl } from '@shared/api/terminal';
import { useEntryActions } from '../entry-actions';
import { placeIn } from './places';

interface Props {
  href?: string;
  children?: ReactNode;
}

function Anchor({
  href: url,
  onOpen,
  children,
}: Props & { href: string; onOpen: (event: MouseEvent) => void }): ReactNode {
  const actions = useEntryActions();
  const show = ({ currentTarget }: { currentTarget: Element }): void =>
    actions.showLink?.({ url, element: currentTarget });
  const hide = (): void => actions.showLink?.(undefined);
  return (
    <a
      href={url}
      rel="noreferrer"
      draggable={false}
      onClick={(event) => {
        event.preventDefault();
        onOpen(event);
      }}
      onAuxClick={(event) => event.preventDefault()}
      onMouseEnter={show}
      onMouseLeave={hide}
      onFocus={show}
      onBlur={hide}
    >
      {children}
    </a>
  );
}

function FileLink({
  place,
  children,
}: Props & { place: NonNullable<ReturnType<typeof placeIn>> }): ReactNode {
  const { files } = useEntryActions();
  const [found, setFound] = useState<{ asked: string; path: string | undefined }>();
  const { path: asked, line, column } = place;
  useEffect(() => void files?.locate(asked).then((path) => setFound({ asked, path })), [files, asked]);
  const path = found?.asked === asked && found.path;
  if (!path) return children;
  return (
    <Anchor
      href={[path, line, column].filter(Boolean).join(':')}
      onOpen={(event) => files?.open({ path, line, column }, event)}
    >
      {children}
    </Anchor>
  );
}

export function Link({ href = '', children }: Props): ReactNode {
  const actions = useEntryActions();
  const url = openableUrl(href);
  if (url)
    return (
      <Anchor href={url} onOpen={(event) => actions.openLink(url, event)}>
        {children}
      </Anchor>
    );
  const place = placeIn(href);
  return place ? (
    <FileLink place={place}>{children}</FileLink>
  ) : (
    <span title={`${href}\n${LINK_REFUSED}`}>{children}</span>
  );
}
