// A shell's view in the page, with its marks, its find bar and the target of the link under the pointer.
import './terminal.css';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import type { Refusal } from '@shared/api/shells';
import type { ShellState } from '@shared/state';
import { FindBar } from '../../terminal/FindBar';
import { joinLigatures } from '../../terminal/ligatures';
import { TerminalView } from '../../terminal/terminal-view';
import { type HoveredLink, LinkTarget } from '../../ui/LinkTarget';
import { currentTheme } from '../current';
import { useUi, useWorkbench, type Workbench } from '../workbench';
import { confirmPastes, writeClipboard } from './clipboard';
import { acceptDrops } from './drop';
import { Gutter } from './Gutter';
import { handleKeys } from './keys';
import { addLinks } from './links';
import { Modes } from './modes/Modes';
import { openTerminalMenu, shareButtons } from './mouse';
import { useViewOptions } from './options';
import { repeatInOthers } from './together';

interface Props {
  shell: Pick<ShellState, 'id'>;
  /** For screen readers. */
  label: string;
  showing: boolean;
  /** It should have the keyboard whenever no dialog does. */
  focused: boolean;
  onRefused?: (reason: Refusal) => void;
  onEnded?: (exitCode: number | undefined) => void;
  onMissed?: () => void;
}

const INPUT_FULL =
  'That input was not sent: it is more than the program has room for. Let it catch up, or paste less at a time.';

const NOT_CONNECTED = 'What you typed was not sent, because that shell is not connected.';

/** Gives a new view its keys, mouse buttons, clipboard, drops and links. All end when the terminal is disposed. */
function addInputHandlers(
  workbench: Workbench,
  { terminal, shell, refused, copied }: TerminalView,
  onHover: (link: HoveredLink | undefined) => void,
): void {
  handleKeys(workbench, terminal);
  repeatInOthers(workbench, terminal, shell);
  shareButtons(terminal);
  confirmPastes(workbench, terminal, shell);
  acceptDrops(workbench, terminal, shell);
  addLinks(workbench, terminal, shell, onHover);
  copied.on((text) => writeClipboard(workbench, text));
  // The next key clears these errors. If that key is refused too, the error comes straight back.
  terminal.onKey(() => [INPUT_FULL, NOT_CONNECTED].forEach((error) => workbench.withdraw(error)));
  refused.on((reason) => {
    if (reason === 'input_full') workbench.set({ error: INPUT_FULL });
    if (reason === 'disconnected') workbench.set({ error: NOT_CONNECTED });
  });
}

/** Give it the shell's generation as its `key`: one surface serves one process. */
export function TerminalSurface(props: Props): ReactNode {
  const { shell, label, showing, focused, onRefused, onEnded, onMissed } = props;
  const workbench = useWorkbench();
  const options = useViewOptions();
  const theme = useUi(currentTheme);
  const ligatures = useUi((state) => state.app.settings.values['font.ligatures']);
  const pageVisible = useUi((state) => state.pageVisible);
  const dialogOpen = useUi((state) => state.dialog !== null);
  const container = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<TerminalView>();
  const [link, setLink] = useState<HoveredLink>();

  const refused = useEffectEvent((reason: Refusal) => onRefused?.(reason));
  const ended = useEffectEvent((exitCode: number | undefined) => onEnded?.(exitCode));
  const missed = useEffectEvent(() => onMissed?.());
  const create = useEffectEvent(
    (element: HTMLElement) =>
      new TerminalView(element, workbench.client, workbench.nextViewNumber(), shell.id, options),
  );
  useLayoutEffect(() => {
    if (!container.current) return undefined;
    const created = create(container.current);
    addInputHandlers(workbench, created, setLink);
    created.refused.on(refused);
    created.ended.on(ended);
    created.missed.on(missed);
    workbench.views.set(shell.id, created);
    setView(created);
    return () => {
      if (workbench.views.get(shell.id) === created) workbench.views.delete(shell.id);
      created.dispose();
    };
  }, [workbench, shell.id]);

  useEffect(() => view?.setOptions(options), [view, options]);
  useEffect(() => (view && ligatures ? joinLigatures(view.terminal) : undefined), [view, ligatures]);
  useEffect(() => view?.terminal.textarea?.setAttribute('aria-label', label), [view, label]);
  useLayoutEffect(() => view?.setShowing(showing && pageVisible), [view, showing, pageVisible]);
  useLayoutEffect(() => {
    const surface = container.current?.parentElement;
    const inField = surface?.matches(
      ':has(.find:focus-within, .keyboard-mode:focus-within, ~ .secret-box:focus-within, ~ .approval .approval-secret:focus)',
    );
    if (focused && showing && !dialogOpen && !inField) view?.terminal.focus();
  }, [view, focused, showing, dialogOpen]);

  return (
    <div className="surface" data-shell={shell.id}>
      <div
        className="surface-host"
        ref={container}
        onContextMenuCapture={(event) => view && openTerminalMenu(workbench, view.terminal, shell.id, event)}
      />
      {view && <Gutter view={view} />}
      {view && <FindBar view={view} theme={theme} />}
      {view && <Modes view={view} />}
      {link && <LinkTarget link={link} />}
    </div>
  );
}
