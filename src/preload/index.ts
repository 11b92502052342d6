import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { type Bridge, IPC } from '@shared/bridge';

const bridge: Bridge = {
  call: (operation, input) => ipcRenderer.invoke(IPC.call, operation, input),
  open(listener) {
    ipcRenderer.removeAllListeners(IPC.down).on(IPC.down, (_event, message) => listener(message));
    ipcRenderer.send(IPC.open);
  },
  send: (message) => ipcRenderer.send(IPC.up, message),
  desktop: (action, args) => ipcRenderer.invoke(IPC.desktop, action, args),
  pathOf: (file: File) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('tandem', bridge);
