// Where the link under the pointer leads, shown at the edge of a terminal or a transcript.
import type { ReactNode } from 'react';

export interface HoveredLink {
  target: string;
  hint: string;
  /** The pointer is in the lower half, so the target is shown at the top. */
  low: boolean;
}

/** Without a user name, which could pose as the host: `https://bank.example@other.example`. */
export function displayed(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/, '$1');
}

export function LinkTarget({ link }: { link: HoveredLink }): ReactNode {
  return (
    <div className="link-target" role="tooltip" data-edge={link.low ? 'top' : 'bottom'}>
      <span>{link.target}</span>
      <span className="muted">{link.hint}</span>
    </div>
  );
}
