// Where the window's page comes from, and what it is kept from doing.
import { join } from 'node:path';
import { app, protocol, session } from 'electron';
import { AttachmentForm } from '@shared/attachments';
import { RequestError } from '@shared/errors';
import { fileResponse } from '../../api/http/file';
import { builtFile } from '../../api/http/pages';
import type { Backend } from './backend';

const SCHEME = 'tandem';

/** `npm run dev` serves the page itself, with hot reload. */
export const PAGE_URL = process.env.ELECTRON_RENDERER_URL ?? `${SCHEME}://app/index.html`;

/** Must be called before the app is ready. A scheme of our own gives the page a real origin, which file: lacks. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
}

async function attachmentAt(
  backend: Backend,
  { pathname, searchParams }: URL,
): Promise<Response | undefined> {
  const [, folder, id = '', name] = pathname.split('/');
  const [form, machine] = [AttachmentForm.safeParse(name).data, searchParams.get('machine')];
  if (folder !== 'attachments' || !form) return undefined;
  try {
    return fileResponse(
      await (machine
        ? backend.file('machines.attachment', { machine, id, form })
        : backend.file('attachments.get', { id, form })),
    );
  } catch (error) {
    if (error instanceof RequestError) return undefined;
    throw error;
  }
}

export function servePage(build: string, backend: Backend): void {
  protocol.handle(SCHEME, async (request) => {
    const url = new URL(request.url);
    const file =
      (await attachmentAt(backend, url)) ?? (await builtFile(join(build, 'renderer'), url.pathname.slice(1)));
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
