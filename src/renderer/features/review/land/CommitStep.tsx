// Chooses the uncommitted files to commit, and their message.
import { type ReactNode, useState } from 'react';
import type { ReviewedFile } from '@shared/api/review';
import { counted } from '@shared/wording';
import { revealed } from '../../../transcript/text/plain';
import { useReviewing } from '../context';
import { changeOf } from '../FileList';
import { Action, Step } from './Step';

interface Props {
  files: readonly ReviewedFile[];
  suggested: string;
  onCommitted: () => void;
}

export function CommitStep({ files, suggested, onCommitted }: Props): ReactNode {
  const { call, pane, review } = useReviewing();
  const key = `commit message ${review.top}`;
  const [message, setMessage] = useState(sessionStorage.getItem(key) ?? suggested);
  const [left, setLeft] = useState<readonly string[]>([]);
  // Git commits a merge only whole.
  const chosen = files.filter(({ name }) => review.operation || !left.includes(name));
  const commit = async (): Promise<void> => {
    await call('review.commit', {
      id: pane,
      message,
      files: chosen.flatMap(({ name, former }) => [name, former ?? name]),
    });
    sessionStorage.removeItem(key);
    setMessage('');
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
                disabled={review.operation !== undefined}
                onChange={({ target }) =>
                  setLeft(target.checked ? left.filter((name) => name !== file.name) : [...left, file.name])
                }
              />
              <span className="clip spacer">{revealed(file.name)}</span>
              <small className="muted">{changeOf(file)}</small>
            </label>
          </li>
        ))}
      </ul>
      <textarea
        className="field"
        aria-label="Commit message"
        placeholder="What it does, and why"
        value={message}
        onChange={({ target }) => {
          setMessage(target.value);
          sessionStorage.setItem(key, target.value);
        }}
      />
      <Action look="primary" disabled={chosen.length === 0 || message.trim() === ''} run={commit}>
        Commit {counted(chosen.length, 'file')}
      </Action>
    </Step>
  );
}
