import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { type Bridge, IPC } from '@shared/bridge';
import type { CallAnswer } from '@shared/link';

const bridge: Bridge = {
  open(page, listener) {
    ipcRenderer.removeAllListeners(IPC.down).on(IPC.down, (_event, message) => listener(message));
    ipcRenderer.send(IPC.open, page);
  },
  post: (post) => ipcRenderer.send(IPC.post, post),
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
