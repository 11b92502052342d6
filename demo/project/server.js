// Stands in for a dev server. Tandem gives each worktree's a port of its own.
import { createServer } from 'node:http';
import { total } from './cart.js';

const server = createServer((_request, response) => {
  response.end(`Three teas cost ${total([{ cents: 450, quantity: 3 }])}\n`);
});
server.listen(Number(process.env.PORT ?? 0), '127.0.0.1', () => console.log('The shop is open.'));
