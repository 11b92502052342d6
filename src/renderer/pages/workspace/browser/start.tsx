// The workspace page in a browser: signing in, staying connected, and ending when it is no longer let in.
import './browser.css';
import type { ReactNode } from 'react';
import type { Root } from 'react-dom/client';
import type { Output } from '@shared/api';
import type { Link } from '@shared/client/link';
import { messageOf } from '@shared/errors';
import type { MachineId } from '@shared/ids';
import { DEFAULT_SETTINGS } from '@shared/settings/schema';
import { THEMES } from '@shared/themes';
import { browserLink } from '../../../client/browser-link';
import { type Client, clientOf } from '../../../client/client';
import { readAttachment, uploadFile } from '../../../client/files';
import { pairAs, request, token } from '../../../client/session';
import { applyTheme } from '../../../ui/theme';
import type { Surface } from '../../../workbench/surface';
import type { Workbench } from '../../../workbench/workbench';
import { Connecting, ConnectionBanner, tellOfRestarts } from '../Connection';
import { NotificationOffer, notifyOfPanes } from '../notifications';
import { browserActions } from './actions';
import { Lowered, SignIn } from './Gate';
import { dismissDialogsOutside, confirmClosing, keepDroppedFilesOut } from './tab';

const PHONE = '(pointer: coarse) and ((max-width: 600px) or (max-height: 600px))';

const inAddress = (field: string): string | null => new URLSearchParams(location.hash.slice(1)).get(field);

/** Gives the reason if the address has a code that did not work. */
async function redeemCode(): Promise<string | undefined> {
  const [code, name] = [inAddress('code'), inAddress('name')];
  // A link that is pasted into this tab changes only the fragment, which loads nothing.
  addEventListener('hashchange', () => inAddress('code') !== null && location.reload());
  if (code === null) return undefined;
  history.replaceState(null, '', location.pathname);
  return pairAs(name ?? '', code).then(() => undefined, messageOf);
}

async function farewell(link: Link, problem: string | undefined): Promise<ReactNode> {
  if (link.state.getState().phase === 'unknown')
    return <SignIn title="This browser was signed out" problem={problem} />;
  return request('/agentmux/viewer/hello')
    .then((response): Promise<Output<'viewer.hello'>> => response.json())
    .then(
      ({ grant }) => <Lowered grant={grant} />,
      (error: unknown) => <SignIn title="Tandem refused this browser" problem={messageOf(error)} />,
    );
}

const browserClient = (link: Link, machine?: MachineId): Client =>
  clientOf(link, {
    machine,
    sharesDisk: false,
    upload: (file, progress, signal) => uploadFile(file as File, progress, signal, machine),
    readAttachment: (id, form, signal) => readAttachment(id, form, signal, machine),
    pathOf: () => '',
    desktop: browserActions,
  });

/** Nothing if there is no way in, and the page then says how to get one. */
export async function startInBrowser(root: Root): Promise<Surface | undefined> {
  // Until the settings come with their own.
  const dark = matchMedia('(prefers-color-scheme: dark)').matches;
  applyTheme(THEMES[DEFAULT_SETTINGS[dark ? 'theme.dark' : 'theme.light']]);
  // The workspace would give every shell a phone's size. The phone page has a link to it.
  if (inAddress('code') !== null && matchMedia(PHONE).matches) {
    location.replace(`/phone${location.hash}`);
    return undefined;
  }
  const problem = await redeemCode();
  if (!token()) {
    root.render(<SignIn title="Sign in to Tandem" problem={problem} />);
    return undefined;
  }

  const link = browserLink('workspace');
  const ended = new AbortController();
  let workbench: Workbench | undefined;
  let version: string | undefined;
  link.opened.on((stream) => {
    if ((version ??= stream.version) !== stream.version) location.reload();
  });
  confirmClosing(link, ended.signal);
  keepDroppedFilesOut();
  dismissDialogsOutside();

  root.render(<Connecting link={link} />);
  void link.run().then(async () => {
    ended.abort();
    workbench?.set({ dialog: null });
    root.render(null);
    root.render(await farewell(link, problem));
  });
  return {
    client: browserClient(link),
    reach(machine, home) {
      const other = browserLink('workspace', machine);
      tellOfRestarts(other, home);
      void other.run();
      return browserClient(other, machine);
    },
    ended: ended.signal,
    started(started) {
      workbench = started;
      tellOfRestarts(link, started);
      return (
        <>
          <ConnectionBanner link={link} />
          <NotificationOffer missed={notifyOfPanes(started, ended.signal)} />
        </>
      );
    },
  };
}
