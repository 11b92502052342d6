import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { type Bridge, IPC } from '@shared/bridge';
import type { CallAnswer, StreamMessage } from '@shared/link';

const listeners = new Map<string, (message: StreamMessage | null) => void>();
ipcRenderer.on(IPC.down, (_event, page: string, message) => listeners.get(page)?.(message));

const bridge: Bridge = {
  open(page, machine, listener) {
    listeners.set(page, listener);
    ipcRenderer.send(IPC.open, page, machine);
  },
  post: (page, post) => ipcRenderer.send(IPC.post, page, post),
  close(page) {
    listeners.delete(page);
    ipcRenderer.send(IPC.close, page);
  },
  listen(listener) {
    ipcRenderer.on(IPC.tell, (_event, message) => listener(message));
    ipcRenderer.send(IPC.listen);
  },
  desktop: (action, args) => ipcRenderer.invoke(IPC.desktop, action, args),
  upload(source, fields, progress, done) {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener('message', (event) => {
      const { data } = event as Event & { data: number | CallAnswer };
      if (typeof data === 'number') return progress(data);
      port1.close();
      done(data);
    });
    port1.start();
    ipcRenderer.postMessage(IPC.upload, { source, fields }, [port2]);
    return () => port1.postMessage('cancel');
  },
  pathOf: (file: File) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('tandem', bridge);
