// Chooses the uncommitted files to commit, and their message.
import { type ReactNode, useState } from 'react';
import type { ReviewedFile } from '@shared/api/review';
import { counted } from '@shared/wording';
import { revealed } from '../../../transcript/text/plain';
import { useReviewing } from '../context';
import { changeOf } from '../FileList';
import { Action, Message, Step, useKept } from './Step';

interface Props {
  files: readonly ReviewedFile[];
  suggested: string;
  onCommitted: () => void;
}

export function CommitStep({ files, suggested, onCommitted }: Props): ReactNode {
  const { call, pane, review, checkout } = useReviewing();
  const [message = suggested, setMessage] = useKept(`commit message ${checkout} ${review.operation}`);
  const [ticks, setTicks] = useState<ReadonlyMap<string, boolean>>(new Map());
  const { merge } = review;
  // Git commits a merge only whole, and other work is no part of it.
  const chosen = files.filter(({ name }) => merge?.files.includes(name) || (ticks.get(name) ?? !merge));
  const commit = async (): Promise<void> => {
    await call('review.commit', {
      id: pane,
      message,
      files: chosen.flatMap(({ name, former }) => [name, former ?? name]),
    });
    setMessage(undefined);
    onCommitted();
  };
  return (
    <Step title="Commit">
      <ul className="land-files" aria-label="Files to commit">
        {files.map((file) => (
          <li key={file.name}>
            <label>
              <input
                type="checkbox"
                checked={chosen.includes(file)}
                disabled={merge?.files.includes(file.name)}
                onChange={({ target }) => setTicks(new Map(ticks).set(file.name, target.checked))}
              />
              <span className="clip spacer">{revealed(file.name)}</span>
              <small className="muted">{changeOf(file)}</small>
            </label>
          </li>
        ))}
      </ul>
      <Message label="Commit message" text={message} onEdit={setMessage} />
      <Action look="primary" disabled={(chosen.length === 0 && !merge) || message.trim() === ''} run={commit}>
        Commit {merge ? 'the Merge' : counted(chosen.length, 'file')}
      </Action>
    </Step>
  );
}
