// Electron grants every permission unless told otherwise. The app's own page gets the microphone, and nothing else
// but notifications beside a `tandem serve`, when the main process has no panes to follow.
import { session, systemPreferences } from 'electron';
import type { Os } from '@system/system';

export function limitPermissions(pageUrl: string, os: Os, served: boolean): void {
  const { protocol, host } = new URL(pageUrl);
  const isPage = ({
    isMainFrame,
    requestingUrl,
  }: {
    isMainFrame: boolean;
    requestingUrl?: string;
  }): boolean => isMainFrame && (requestingUrl?.startsWith(`${protocol}//${host}/`) ?? false);

  session.defaultSession.setPermissionCheckHandler(
    (_contents, permission, _origin, details) =>
      (served && permission === 'notifications') ||
      (permission === 'media' && details.mediaType === 'audio' && isPage(details)),
  );
  session.defaultSession.setPermissionRequestHandler((_contents, permission, answer, details) => {
    const microphone =
      permission === 'media' && 'mediaTypes' in details && details.mediaTypes?.join() === 'audio';
    if (!microphone || !isPage(details)) answer(false);
    // Without the system's own permission, macOS records silence.
    else if (os === 'macos')
      systemPreferences.askForMediaAccess('microphone').then(answer, () => answer(false));
    else answer(true);
  });
}
