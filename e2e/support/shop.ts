// A repository whose tests pass only with its `.env`, its installed package and its own server.
import { join } from 'node:path';
import { commit, makeRepository, write } from '../../test/support/repository/repository';

const dependencies = { prices: 'file:packages/prices' };

export function makeShop(home: string): string {
  const shop = makeRepository(join(home, 'shop'));
  const files = {
    '.env': 'CURRENCY=EUR\n',
    'package.json': JSON.stringify({
      name: 'shop',
      dependencies,
      scripts: { dev: 'node server.js', test: 'node test.js' },
    }),
    'package-lock.json': JSON.stringify({
      lockfileVersion: 3,
      packages: {
        '': { name: 'shop', dependencies },
        'node_modules/prices': { resolved: 'packages/prices', link: true },
        'packages/prices': { version: '1.0.0' },
      },
    }),
    '.npmrc': 'offline=true\naudit=false\nfund=false\nupdate-notifier=false\n',
    'packages/prices/package.json': '{"name": "prices", "version": "1.0.0"}',
    'packages/prices/index.js': 'exports.tea = 3;\n',
    'server.js': `process.loadEnvFile();
const { CURRENCY, PORT, TANDEM_BRANCH } = process.env;
const answer = [TANDEM_BRANCH, require('prices').tea, CURRENCY].join(' ');
require('http')
  .createServer((request, response) => response.end(answer))
  .listen(PORT, '127.0.0.1', () => console.log('Listening on', PORT));
`,
    'test.js': `process.loadEnvFile();
console.log('Passed with', require('prices').tea, process.env.CURRENCY, 'for port', process.env.TANDEM_PORT);
`,
  };
  for (const [name, text] of Object.entries(files)) write(shop, name, text);
  commit(shop, 'README.md');
  return shop;
}
