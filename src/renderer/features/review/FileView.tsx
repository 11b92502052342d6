// One file of a review: its lines, its images, or why neither can be shown.
import { type ReactNode, useCallback, useState } from 'react';
import { useStore } from 'zustand';
import type { Content, ReviewedFile } from '@shared/api/review';
import { usePolled } from '../../client/use-polled';
import { CommentCard } from './Comments';
import { unfinished, unfinishedKey, useReviewing } from './context';
import { TextDiff } from './TextDiff';

const NOT_SHOWN: Partial<Record<Content['kind'], string>> = {
  binary: 'This is a binary file.',
  huge: 'This file is too large to compare.',
};

function Image({ label, base64 }: { label: string; base64: string }): ReactNode {
  const [size, setSize] = useState('');
  // The page's policy allows no data: address.
  const show = useCallback(
    (image: HTMLImageElement) => {
      const url = URL.createObjectURL(
        new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]),
      );
      image.src = url;
      return () => URL.revokeObjectURL(url);
    },
    [base64],
  );
  return (
    <figure>
      <figcaption>
        {label} <span className="muted">{size}</span>
      </figcaption>
      <img
        ref={show}
        alt={label}
        onLoad={({ currentTarget: { naturalWidth, naturalHeight } }) =>
          setSize(`${naturalWidth} × ${naturalHeight}`)
        }
        onError={() => setSize('cannot be drawn')}
      />
    </figure>
  );
}

function Versions({ file, split }: { file: ReviewedFile; split: boolean }): ReactNode {
  const { call, pane, review } = useReviewing();
  const { name, before, after } = file;
  const { value, problem } = usePolled(call, 'review.file', { id: pane, name, before, after }, true, 'fixed');
  if (!value) return problem && <p className="review-note problem">{problem}</p>;
  const kinds = [value.before, value.after].flatMap((content) => content?.kind ?? []);
  if (kinds.length > 0 && kinds.every((kind) => kind === 'text'))
    return (
      <TextDiff file={file} before={value.before?.text ?? ''} after={value.after?.text ?? ''} split={split} />
    );
  return (
    <>
      {review.comments.map(
        (comment) =>
          comment.file === name && <CommentCard key={comment.id} comment={comment} placed={false} />,
      )}
      {kinds.length > 0 && kinds.every((kind) => kind === 'image') ? (
        <div className="review-images">
          {value.before && <Image label="Before" base64={value.before.text} />}
          {value.after && <Image label="After" base64={value.after.text} />}
        </div>
      ) : (
        <p className="review-note">
          {kinds.map((kind) => NOT_SHOWN[kind]).find(Boolean) ?? 'This file has no changes in this scope.'}
        </p>
      )}
    </>
  );
}

export function FileView({ file: latest, split }: { file: ReviewedFile; split: boolean }): ReactNode {
  const { checkout } = useReviewing();
  const file = useStore(unfinished, (all) => all[unfinishedKey(checkout, latest.name)]?.file) ?? latest;
  const modes = [file.before, file.after].map((version) => version?.slice(0, 6)).join(' ');
  return (
    <>
      {file.conflicted && (
        <p className="review-note problem">
          This file has a conflict. The lines marked ! bound its two sides.
        </p>
      )}
      {modes === '100644 100755' && <p className="review-note">It was made executable.</p>}
      {modes === '100755 100644' && <p className="review-note">It is no longer executable.</p>}
      <Versions key={`${file.name} ${file.before} ${file.after}`} file={file} split={split} />
    </>
  );
}
