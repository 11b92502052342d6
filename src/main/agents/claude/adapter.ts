import type { Adapter } from '../conversation/provider';

export const claudeAdapter: Adapter = {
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
