// Extensions under `tandem serve`: managed by the command, and reaching an agent through the official MCP client.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { BUILT_IN_TOOLS } from '../src/shared/api/extensions';
import { serve } from './support/agents';
import { ROOT } from './support/app';
import { expect, test } from './support/fixtures';

const BIN = join(ROOT, 'bin/tandem.js');
const MANIFEST = { name: 'greeter', title: 'Greeter', description: '', version: '1.0', server: 'server.js' };
const INPUT = {
  type: 'object',
  properties: { who: { $ref: '#/$defs/name' } },
  required: ['who'],
  additionalProperties: false,
  $defs: { name: { type: 'string', description: 'Whom to greet' } },
};
const SERVER = `export default (tandem) => {
  tandem.addTool({ name: 'greet', description: 'Greets', input: ${JSON.stringify(INPUT)}, run({ who }, { pane }) {
    if (who === 'timer') setTimeout(() => { throw new Error('From a timer') });
    if (who === 'promise') Promise.reject(new Error('From a promise'));
    return 'Hello ' + who + ', in ' + pane.title;
  } });
};`;

test("an agent's tools follow what the command installs and switches, and a stray error ends only its extension", async ({
  unstarted: app,
}) => {
  await serve(app);
  const extensions = async (args: string, env = {}) =>
    (
      await promisify(execFile)(process.execPath, [BIN, 'extensions', ...args.split(' ')], {
        env: { ...app.env, ...env },
        cwd: app.home,
      })
    ).stdout;
  mkdirSync(join(app.home, 'greeter'));
  writeFileSync(join(app.home, 'greeter/tandem-extension.json'), JSON.stringify(MANIFEST));
  writeFileSync(join(app.home, 'greeter/server.js'), SERVER);
  await expect(
    extensions('install greeter', { TANDEM_URL: app.owner.origin, TANDEM_TOKEN: 'a.b' }),
  ).rejects.toThrow('Only the person');
  expect(await extensions('install greeter')).toContain('Greeter 1.0 is on.');

  const client = new Client({ name: 'Test agent', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], env: app.env }),
  );
  try {
    let { tools } = await client.listTools();
    client.setNotificationHandler(
      ToolListChangedNotificationSchema,
      async () => void ({ tools } = await client.listTools()),
    );
    const offered = () => tools.find(({ name }) => name === 'greet');
    const greet = (who: unknown) => client.callTool({ name: 'greet', arguments: { who } });
    // The tools for services are offered only in a worktree.
    const everywhere = BUILT_IN_TOOLS.filter((name) => !/_services?$/.test(name));
    expect(tools.map(({ name }) => name).sort()).toEqual([...everywhere, 'greet'].sort());
    expect(offered()?.inputSchema).toMatchObject(INPUT);
    expect((await app.owner.get('panes')).panes).toEqual([]);
    expect(await greet('you')).toEqual({ content: [{ type: 'text', text: 'Hello you, in Test agent' }] });
    expect(await greet(7)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('who') }],
    });

    for (const source of ['timer', 'promise']) {
      await greet(source);
      await expect.poll(offered).toBeUndefined();
      expect(await extensions('list')).toMatch(new RegExp(`greeter +1.0 +off +installed .*From a ${source}`));
      await extensions('enable greeter');
      await expect.poll(offered).toBeDefined();
    }
    expect(await extensions('disable greeter')).toContain('is off.');
    await expect.poll(offered).toBeUndefined();
    await extensions('remove greeter');
    const left = JSON.parse(await extensions('--json')).extensions;
    expect(left).toContainEqual(expect.objectContaining({ name: 'subagents', state: 'off', bundled: true }));
    expect(left).not.toContainEqual(expect.objectContaining({ name: 'greeter' }));
  } finally {
    await client.close();
  }
});
