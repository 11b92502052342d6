import type { ReactNode } from 'react';
import type { ConnectReport } from '@shared/api/connect';

export function Change({ report: { file, change } }: { report: ConnectReport }): ReactNode {
  return (
    <figure className="connect-change">
      <figcaption>
        In <code>{file}</code>
      </figcaption>
      <pre>
        {change?.diff.map((line, index) => (
          <code key={index} data-sign={line[0]}>
            {line}
          </code>
        ))}
      </pre>
      {change?.note && <p className="muted">{change.note}</p>}
    </figure>
  );
}
