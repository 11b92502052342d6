// The review of a pane's checkout, at the size of the window.
import './review.css';
import { Columns2, GitBranch, X } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import type { ReviewedFile } from '@shared/api/review';
import { messageOf } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import type { Call } from '../../client/use-polled';
import { DiffCounts } from '../../transcript/entries/DiffView';
import { revealed } from '../../transcript/text/plain';
import { Alert } from '../../ui/Alert';
import { IconButton } from '../../ui/IconButton';
import { useWindowKeys } from '../../ui/use-window-keys';
import { Modal } from '../../workbench/dialogs/Modal';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { CheckState, overall, wordFor } from './CheckState';
import { SendBar } from './Comments';
import { ReviewContext } from './context';
import { changeOf, FileList, filesOf } from './FileList';
import { FileView } from './FileView';
import { isShortcut } from './keys';
import { LandPanel } from './land/LandPanel';
import { ScopeMenu } from './ScopeMenu';
import { useReview } from './use-review';

const SPLIT_KEY = 'review.split';
const HINTS = {
  'J K': 'line',
  Shift: 'range',
  C: 'comment',
  'N P': 'file',
  V: 'viewed',
  E: 'whole file',
  S: 'side by side',
  M: 'send',
  L: 'land',
};

export function ReviewDialog({ pane, landing = false }: { pane: PaneId; landing?: boolean }): ReactNode {
  const workbench = useWorkbench();
  const call: Call = useCallback((name, input) => workbench.client.call(name, input), [workbench]);
  const showing = useUi((state) => state.pageVisible);
  const { reviewing, problem, scope, setScope } = useReview(
    call,
    pane,
    showing,
    true,
    workbench.client.machine,
  );
  const { review, refresh } = reviewing ?? {};
  const worktree = useUi(({ app }) => app.worktrees.find(({ id }) => id === review?.worktree_id));
  const [chosen, setChosen] = useState<string>();
  const [split, setSplit] = useState(localStorage.getItem(SPLIT_KEY) === 'true');
  const [aside, setAside] = useState(landing);
  const [failure, setFailure] = useState<string>();
  const diff = useRef<HTMLElement>(null);
  const files = review ? filesOf(review) : [];
  const file = files.find(({ name }) => name === chosen) ?? files.find(({ viewed }) => !viewed) ?? files[0];
  // Pinned, so that the file does not change when it is ticked or another comes before it.
  if (file && file.name !== chosen) setChosen(file.name);

  const choose = useCallback((name: string | undefined): void => {
    if (name === undefined) return;
    setChosen(name);
    diff.current?.scrollTo(0, 0);
    diff.current?.focus();
  }, []);
  const tick = useCallback(
    ({ name, after }: ReviewedFile, viewed: boolean): void => {
      setFailure(undefined);
      call('review.viewed', { id: pane, name, after, viewed }).then(refresh, (error: unknown) =>
        setFailure(messageOf(error)),
      );
    },
    [call, pane, refresh],
  );
  const toggleSplit = (): void => {
    localStorage.setItem(SPLIT_KEY, String(!split));
    setSplit(!split);
  };
  useWindowKeys((event) => {
    const at = file ? files.indexOf(file) : 0;
    const actions: Record<string, () => void> = {
      n: () => choose(files[at + 1]?.name),
      p: () => choose(files[at - 1]?.name),
      v() {
        if (file) tick(file, !file.viewed);
        if (!file?.viewed) choose(files.slice(at + 1).find(({ viewed }) => !viewed)?.name);
      },
      s: toggleSplit,
      l: () => setAside(!aside),
      m: () => diff.current?.parentElement?.querySelector<HTMLElement>('[data-send]')?.click(),
    };
    // The button that had the keyboard may have gone.
    if (event.target === document.body) diff.current?.focus();
    const action = isShortcut(event) ? actions[event.key.toLowerCase()] : undefined;
    if (action) event.preventDefault();
    action?.();
  });

  const gone = useUi((state) => !(pane in state.app.panes));
  useEffect(() => {
    if (gone) workbench.set({ dialog: null });
  }, [gone, workbench]);

  const state = overall(worktree?.checks ?? []);
  const viewed = review?.files.filter((one) => one.viewed).length ?? 0;
  return (
    <Modal title="Review" className="review" bare undimmed>
      <ReviewContext value={reviewing ?? null}>
        <header className="review-bar">
          <GitBranch />
          <h2 className="clip">{review ? (review.branch ?? 'Detached') : 'Review'}</h2>
          {review?.against && <span className="muted clip">against {review.against}</span>}
          <ScopeMenu scope={scope} onChoose={setScope} />
          <IconButton
            icon={Columns2}
            label="Side by side"
            title="Side by side (S)"
            aria-pressed={split}
            onClick={toggleSplit}
          />
          <span className="spacer" />
          {state && !aside && <CheckState state={state} words={`Checks ${wordFor(state)}`} />}
          {review && (
            <button className="button" aria-expanded={aside} onClick={() => setAside(!aside)}>
              {worktree ? 'Land…' : 'Commit'}
            </button>
          )}
          <IconButton icon={X} label="Close" onClick={() => workbench.set({ dialog: null })} />
        </header>
        <Alert className="review-note" text={failure ?? problem} />
        {review?.operation && (
          <p className="review-note review-warning">It is in the middle of {review.operation}.</p>
        )}
        {review?.note && <p className="review-note review-warning">{review.note}</p>}
        <div className="review-body">
          {review && files.length > 0 && (
            <nav aria-label="Files">
              <p className="review-count muted">
                <span className="spacer">
                  {viewed} of {review.files.length} viewed
                </span>
                <DiffCounts diffs={review.files.flatMap(({ lines }) => lines ?? [])} />
              </p>
              <FileList files={files} current={file?.name} onChoose={choose} onViewed={tick} />
            </nav>
          )}
          <div className="review-main">
            {file && (
              <h3 className="review-name">
                <span className="clip">
                  {revealed(file.former ? `${file.former} → ${file.name}` : file.name)}
                </span>
                <span className="muted">{changeOf(file)}</span>
              </h3>
            )}
            {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- keys move a cursor through its lines */}
            <section ref={diff} className="review-diff" aria-label="Changes" tabIndex={0} data-autofocus>
              {file && <FileView file={file} split={split} />}
              {!file && !problem && (
                <div className="empty">
                  <p>
                    {review
                      ? `Nothing has changed${review.scope === 'branch' ? ' here yet' : ' in this scope. Choose another above'}.`
                      : 'Asking git…'}
                  </p>
                </div>
              )}
            </section>
            {review && <SendBar />}
          </div>
          {review && aside && <LandPanel worktree={worktree} />}
        </div>
        <footer className="review-keys muted">
          {Object.entries(HINTS).map(([keys, what]) => (
            <span key={keys}>
              {keys.split(' ').map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}{' '}
              {what}
            </span>
          ))}
        </footer>
      </ReviewContext>
    </Modal>
  );
}
