import type { Adapter } from '../conversation/provider';

export const acpAdapter: Adapter = {
  launch: () => ({ args: ['--version'] }),
  modes: [],
  connect: () => ({
    receive: () => undefined,
    send: () => undefined,
    interrupt: () => undefined,
    setMode: () => Promise.resolve(),
    explainExit: () => undefined,
  }),
};

export const geminiAdapter: Adapter = {
  launch: () => ({ args: ['--version'] }),
  modes: [],
  connect: () => ({
    receive: () => undefined,
    send: () => undefined,
    interrupt: () => undefined,
    setMode: () => Promise.resolve(),
    explainExit: () => undefined,
  }),
};
