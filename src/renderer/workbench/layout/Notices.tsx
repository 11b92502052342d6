import { Info, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Notice } from '@shared/state';
import { onFirstClick } from '../../ui/first-click';
import { IconButton } from '../../ui/IconButton';
import { useUi, useWorkbench } from '../workbench';

function Banner({ level, text, onDismiss }: Omit<Notice, 'id'> & { onDismiss: () => void }): ReactNode {
  return (
    <div className="notice" role="alert" data-level={level}>
      {level === 'warning' ? <TriangleAlert /> : <Info />}
      <p>{text}</p>
      <IconButton icon={X} label="Dismiss" keepsKeyboard onClick={onFirstClick(onDismiss)} />
    </div>
  );
}

/** What the services have to say, what was lost or left undone, and why the last action failed. */
export function Notices(): ReactNode {
  const workbench = useWorkbench();
  const notices = useUi((state) => state.app.notices);
  const error = useUi((state) => state.error);
  const warning = useUi((state) => state.warning);
  return (
    <>
      {notices.map(({ id, level, text }) => (
        <Banner
          key={id}
          level={level}
          text={text}
          onDismiss={() => workbench.act('notices.dismiss', { id })}
        />
      ))}
      {warning && (
        <Banner level="warning" text={warning} onDismiss={() => workbench.set({ warning: null })} />
      )}
      {error && <Banner level="warning" text={error} onDismiss={() => workbench.set({ error: null })} />}
    </>
  );
}
