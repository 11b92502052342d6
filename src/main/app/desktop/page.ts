// Where the window's page comes from, and what it is kept from doing.
import { join } from 'node:path';
import { app, protocol, session } from 'electron';
import { AttachmentForm } from '@shared/attachments';
import { RequestError } from '@shared/errors';
import type { Attachments } from '../../agents/attachments/attachments';
import { fileResponse } from '../../api/http/file';
import { builtFile } from '../../api/http/pages';

const SCHEME = 'tandem';

/** `npm run dev` serves the page itself, with hot reload. */
export const PAGE_URL = process.env.ELECTRON_RENDERER_URL ?? `${SCHEME}://app/index.html`;

/** Must be called before the app is ready. A scheme of our own gives the page a real origin, which file: lacks. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
}

function attachmentAt(attachments: Attachments, path: string): Response | undefined {
  const [folder, id = '', name] = path.split('/');
  const form = AttachmentForm.safeParse(name).data;
  try {
    return folder === 'attachments' && form ? fileResponse(attachments.file(id, form)) : undefined;
  } catch (error) {
    if (error instanceof RequestError) return undefined;
    throw error;
  }
}

export function servePage(build: string, attachments: Attachments): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const path = new URL(url).pathname.slice(1);
    const file = attachmentAt(attachments, path) ?? (await builtFile(join(build, 'renderer'), path));
    return file ?? new Response(null, { status: 404 });
  });
  // The spell checker would download dictionaries.
  session.defaultSession.setSpellCheckerEnabled(false);
  session.defaultSession.setSpellCheckerLanguages([]);
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-navigate', (event) => {
      if (event.url !== contents.getURL()) event.preventDefault();
    });
  });
}
