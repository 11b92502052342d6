import type { ReactNode } from 'react';
import { messageOf } from '@shared/errors';
import { Alert } from '../ui/Alert';
import { Boundary } from '../ui/Boundary';
import { usePage, type Workbench, WorkbenchContext } from './workbench';

const undrawn = (error: unknown): ReactNode => (
  <Alert
    text={`What that machine sent could not be shown (${messageOf(error)}). Reload the window to try again.`}
  />
);

/** Draws its children for one machine. What another machine sent cannot take the rest of the page with it. */
export function OnMachine({ workbench, children }: { workbench: Workbench; children: ReactNode }): ReactNode {
  return (
    <WorkbenchContext key={workbench.client.machine} value={workbench}>
      {workbench.client.machine ? <Boundary instead={undrawn}>{children}</Boundary> : children}
    </WorkbenchContext>
  );
}

export function EachMachine({ children }: { children: ReactNode }): ReactNode {
  return usePage(({ workbenches }) => workbenches).map((workbench) => (
    <OnMachine key={workbench.client.machine ?? ''} workbench={workbench}>
      {children}
    </OnMachine>
  ));
}
