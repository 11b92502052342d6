// Tool instances' pages, and the cookie that they need. One built page serves for all, with its data written into it.
import type { HttpBindings } from '@hono/node-server';
import type { Context, Hono } from 'hono';
import { setCookie } from 'hono/cookie';
import type { ToolInstance } from '@shared/api/tool-instances';
import { RequestError } from '@shared/errors';
import { COOKIE_PATH, type ShownInstance, type ToolPage, TOOLS_PATH } from '@shared/tool-terminal';
import type { Listener } from '../../access/access';
import type { Caller } from '../../access/credentials';
import type { Uses } from '../services';
import { readJsonBody } from './body';
import { builtFile } from './pages';

export type Env = { Bindings: HttpBindings; Variables: { caller: Caller } };

const shown = ({ id, name, connection }: ToolInstance): ShownInstance => ({ id, name, connection });

export function addToolPages(
  app: Hono<Env>,
  listener: Listener,
  services: Uses<'quotas' | 'toolInstances'>,
  pages: string,
): void {
  const { toolInstances, quotas } = services;
  const { passes } = toolInstances;

  async function page(c: Context<Env>, content: () => ToolPage): Promise<Response> {
    let data: ToolPage;
    try {
      data = content();
    } catch (error) {
      // A browser gets the page even so, which signs in with its token or says what is wrong.
      if (!(error instanceof RequestError) || !c.req.header('accept')?.includes('text/html')) throw error;
      data = { status: error.status, error: error.message };
    }
    const built = await builtFile(pages, 'tools.html');
    if (!built) throw new RequestError(500, 'The page is missing from this build.');
    const json = JSON.stringify(data).replaceAll('<', String.raw`\u003c`);
    // The build names its assets as if every page were at the root.
    const html = (await built.text()).replaceAll('"./assets/', '"/assets/').replace('"{{data}}"', () => json);
    return new Response(html, { status: 'status' in data ? data.status : 200, headers: built.headers });
  }

  app.get(TOOLS_PATH, (c) => page(c, () => ({ instances: toolInstances.of(c.var.caller).map(shown) })));
  app.get(`${TOOLS_PATH}/:id/terminal`, (c) =>
    page(c, () => ({ instance: shown(toolInstances.get(c.var.caller, c.req.param('id'))) })),
  );
  app.get(`/ws${TOOLS_PATH}/:id/terminal`, (c) => {
    toolInstances.get(c.var.caller, c.req.param('id'));
    throw new RequestError(400, 'This route needs a WebSocket upgrade, which a proxy may have dropped.');
  });
  app.post(COOKIE_PATH, async (c) => {
    const { ticket } = await readJsonBody(c.env.incoming, c.var.caller, quotas);
    const caller = typeof ticket === 'string' && listener === 'local' ? passes.redeem(ticket) : c.var.caller;
    toolInstances.of(caller);
    const attributes = { httpOnly: true, sameSite: 'Strict', secure: listener === 'remote' } as const;
    for (const path of [TOOLS_PATH, `/ws${TOOLS_PATH}`])
      setCookie(c, passes.cookieName, passes.passFor(caller), { ...attributes, path });
    return c.json({});
  });
}
