// A program whose life a test can see from outside Windows: it listens on a port, and prints which.
export const LISTENER = `require('net').createServer((socket) => socket.destroy())
  .listen(0, '127.0.0.1', function () { console.log('pid', process.pid, 'port', this.address().port); });`;

export const portIn = (text: string): number => Number(/port (\d+)/.exec(text)![1]);
