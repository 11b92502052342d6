// The bar atop every screen. It always says whether what is shown is live.
import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConnection } from './connection';
import { goHome } from './route';

const WORDS = { live: 'Live', connecting: 'Connecting…', lost: 'Reconnecting…', revoked: 'Revoked' };

interface Props {
  title: string;
  back?: boolean;
  /** A second line. */
  children?: ReactNode;
}

export function Bar({ title, back, children }: Props): ReactNode {
  const status = useConnection(({ link, feedsDown }) =>
    link === 'live' && feedsDown > 0 ? 'connecting' : link,
  );
  return (
    <header className="phone-bar">
      {back && (
        <button className="phone-tool phone-back" aria-label="All panes" onClick={goHome}>
          <ChevronLeft />
        </button>
      )}
      <div className="phone-row-text">
        <h1 className="clip">{title}</h1>
        {children}
      </div>
      <output className="phone-live" aria-label="Connection" data-status={status}>
        {WORDS[status]}
      </output>
    </header>
  );
}
