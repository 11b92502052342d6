// The bar atop every screen. It always says whether what is shown is live.
import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { link, useConnection } from './connection';
import { goHome } from './route';

const WORDS = { live: 'Live', connecting: 'Connecting…', lost: 'Reconnecting…' };

interface Props {
  title: string;
  back?: boolean;
  /** A second line. */
  children?: ReactNode;
}

export function Bar({ title, back, children }: Props): ReactNode {
  const { phase } = useStore(link.state);
  const current = useConnection(({ state, feedDown }) => state !== undefined && !feedDown);
  const up = phase === 'live' || phase === 'connecting' ? phase : 'lost';
  const status = up === 'live' && !current ? 'connecting' : up;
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
