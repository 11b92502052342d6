import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { type Bridge, type CallAnswer, IPC } from '@shared/bridge';

/** The calls that await their answers. The ids are random, since an answer may outlast a reload. */
const calls = new Map<string, (answer: CallAnswer) => void>();
ipcRenderer.on(IPC.call, (_event, id: string, answer: CallAnswer) => {
  calls.get(id)?.(answer);
  calls.delete(id);
});

const bridge: Bridge = {
  call: (operation, input) =>
    new Promise((resolve) => {
      const id = crypto.randomUUID();
      ipcRenderer.send(IPC.call, id, operation, input);
      calls.set(id, resolve);
    }),
  open(listener) {
    ipcRenderer.removeAllListeners(IPC.down).on(IPC.down, (_event, message) => listener(message));
    ipcRenderer.send(IPC.open);
  },
  send: (message) => ipcRenderer.send(IPC.up, message),
  desktop: (action, args) => ipcRenderer.invoke(IPC.desktop, action, args),
  upload(source, name, progress, done) {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener('message', (event) => {
      const { data } = event as Event & { data: number | CallAnswer };
      if (typeof data === 'number') return progress(data);
      port1.close();
      done(data);
    });
    port1.start();
    ipcRenderer.postMessage(IPC.upload, { source, name }, [port2]);
    return () => port1.postMessage('cancel');
  },
  pathOf: (file: File) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('tandem', bridge);
