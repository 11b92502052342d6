// The built pages and their assets, for the listeners and for the desktop window.
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { compressed, encodingFor } from './compression';

/** Inline styles are allowed because xterm writes its own. */
const POLICY = [
  "default-src 'none'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' blob:",
  "connect-src 'self'",
  "manifest-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** Only the workspace runs scripts that are not in the build: extensions' client halves, which it makes into blobs. */
const policyFor = (name: string): string =>
  `${POLICY}; script-src 'self'${name === 'index.html' ? ' blob:' : ''}`;

const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
  '.webmanifest': 'application/manifest+json',
};
const ALREADY_COMPRESSED = ['.png', '.woff2'];

/** A page or one file of `assets`, so no path can leave the folder. */
const SERVABLE = /^(?:assets\/)?\w[\w.-]*$/;

export async function builtFile(
  folder: string,
  name: string,
  acceptEncoding = '',
): Promise<Response | undefined> {
  const type = TYPES[extname(name)];
  if (!type || !SERVABLE.test(name)) return undefined;
  const content = await readFile(join(folder, name)).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' || error.code === 'ENAMETOOLONG') return undefined;
    throw error;
  });
  if (!content) return undefined;
  const encoding = ALREADY_COMPRESSED.includes(extname(name)) ? undefined : encodingFor(acceptEncoding);
  return new Response(encoding ? await compressed(join(folder, name), content, encoding) : content, {
    headers: {
      'Content-Type': type,
      ...(encoding && { 'Content-Encoding': encoding }),
      Vary: 'Accept-Encoding',
      'Content-Security-Policy': policyFor(name),
      'X-Content-Type-Options': 'nosniff',
      'Referrer-Policy': 'no-referrer',
      // An asset's name has its content's hash.
      'Cache-Control': name.startsWith('assets/') ? 'max-age=31536000, immutable' : 'no-store',
    },
  });
}

const PAGES = new Map([
  ['/phone', 'phone.html'],
  ['/workspace', 'index.html'],
  ...['phone.webmanifest', 'icon-192.png', 'icon-512.png'].map((name) => [`/${name}`, name] as const),
]);

/** What a listener serves to anyone. The pages hold no data: they ask for it with their device's token. */
export async function pageAt(
  folder: string,
  path: string,
  acceptEncoding?: string,
): Promise<Response | undefined> {
  if (path === '/') return new Response(null, { status: 302, headers: { Location: '/phone' } });
  const name = path.startsWith('/assets/') ? path.slice(1) : PAGES.get(path);
  return name === undefined ? undefined : builtFile(folder, name, acceptEncoding);
}
