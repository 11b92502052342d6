// "Connect an agent": each agent CLI's state, and the change to its config, which is shown before it is made.
import './connect.css';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { type ConnectReport, ROUND_TRIP_RESULTS } from '@shared/api/connect';
import { messageOf } from '@shared/errors';
import { type KnownProvider, PROVIDERS } from '@shared/providers';
import { focusRef } from '../../ui/refs';
import { Modal } from '../../workbench/dialogs/Modal';
import { useWorkbench } from '../../workbench/workbench';
import { AgentRow } from './AgentRow';

type Step =
  | { kind: 'idle' }
  | { kind: 'busy'; text: string }
  | { kind: 'review'; report: ConnectReport; remove: boolean }
  | { kind: 'over'; text: string; failed: boolean };

function outcome({ provider, state, written, round_trip: trip, error }: ConnectReport): Step {
  const now = state === 'connected' ? 'connected' : 'disconnected';
  const sentences = [
    `${PROVIDERS[provider].name} is ${now}${written ? ', from its next start' : ''}.`,
    ...(trip ? [ROUND_TRIP_RESULTS[trip.result], trip.message] : []),
  ];
  const failed = error !== undefined || (trip !== undefined && trip.result !== 'passed');
  return { kind: 'over', text: error ?? sentences.join(' '), failed };
}

const failure = (error: unknown): Step => ({ kind: 'over', text: messageOf(error), failed: true });

function Change({ report: { file, change } }: { report: ConnectReport }): ReactNode {
  return (
    <figure className="connect-change">
      <figcaption>
        In <code>{file}</code>
      </figcaption>
      <pre>
        {change?.diff.map((line, index) => (
          <code key={index} data-sign={line[0]}>
            {line}
          </code>
        ))}
      </pre>
      {change?.note && <p className="muted">{change.note}</p>}
    </figure>
  );
}

export function ConnectDialog(): ReactNode {
  const { client } = useWorkbench();
  const [agents, setAgents] = useState<ConnectReport[]>([]);
  const [step, setStep] = useState<Step>({ kind: 'busy', text: 'Looking for agents…' });
  const list = useRef<HTMLUListElement>(null);

  useEffect(() => {
    client.call('connect.list', {}).then(
      (found) => {
        setAgents(found.agents);
        setStep({ kind: 'idle' });
      },
      (error: unknown) => setStep(failure(error)),
    );
  }, [client]);

  const work = (text: string, task: () => Promise<Step>): void => {
    if (step.kind === 'busy') return;
    setStep({ kind: 'busy', text });
    task().then(setStep, (error: unknown) => setStep(failure(error)));
  };
  const finish = (report: ConnectReport): Step => {
    setAgents((all) => all.map((agent) => (agent.provider === report.provider ? report : agent)));
    return outcome(report);
  };
  const choose = (provider: KnownProvider, remove: boolean): void =>
    work('Checking…', async () => {
      const report = await client.call('connect.preview', { provider, remove });
      if (report.change) return { kind: 'review', report, remove };
      if (remove || report.error) return finish(report);
      return finish(await client.call('connect.apply', { provider, expect: 'none' }));
    });
  /** The review's buttons are about to go, and the keyboard must stay in the dialog. */
  const focusRow = (provider: KnownProvider): void =>
    list.current?.querySelector<HTMLElement>(`[data-provider="${provider}"] button:last-child`)?.focus();
  const confirm = ({ provider, change }: ConnectReport, remove: boolean): void => {
    focusRow(provider);
    work(remove ? 'Disconnecting…' : 'Connecting, and checking a round trip…', async () =>
      finish(await client.call('connect.apply', { provider, remove, expect: change?.id })),
    );
  };

  return (
    <Modal title="Connect an agent" className="connect-dialog">
      <div className="modal-body">
        <p className="muted">
          Start a connected agent in any pane, and it can use the shell in that pane’s drawer. Started
          elsewhere, it gets a pane of its own.
        </p>
        <ul className="rows" aria-label="Agents" ref={list} hidden={agents.length === 0}>
          {agents.map((agent) => (
            <AgentRow
              key={agent.provider}
              agent={agent}
              onChoose={(remove) => choose(agent.provider, remove)}
            />
          ))}
        </ul>
        {step.kind === 'review' && <Change report={step.report} />}
        <output className={step.kind === 'over' && step.failed ? 'problem' : undefined}>
          {'text' in step && step.text}
        </output>
      </div>
      {step.kind === 'review' && (
        <div className="modal-footer">
          <button
            className="button"
            onClick={() => {
              focusRow(step.report.provider);
              setStep({ kind: 'idle' });
            }}
          >
            Cancel
          </button>
          <button className="button primary" ref={focusRef} onClick={() => confirm(step.report, step.remove)}>
            Make this change
          </button>
        </div>
      )}
    </Modal>
  );
}
