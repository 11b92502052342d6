// What is wrong in settings.json, by key and line. It goes when the file is fixed.
import './settings.css';
import { TriangleAlert, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SettingProblem } from '@shared/settings/schema';
import { IconButton } from '../../ui/IconButton';
import { useUi, useWorkbench } from '../workbench';
import { openSettingsFile } from './open-file';

/** The toast covers part of a terminal. */
const SHOWN_PROBLEMS = 3;

function sentenceOf({ key, line, message }: SettingProblem): string {
  const outcome = key === undefined ? ' Changes to it wait until this is fixed.' : '';
  return `settings.json${line ? `, line ${line}` : ''}: ${message}${outcome}`;
}

export function SettingsProblems(): ReactNode {
  const workbench = useWorkbench();
  const problems = useUi((state) => state.app.settings.problems);
  // The state keeps the same array until the problems change, which brings the banner back.
  const [dismissed, setDismissed] = useState<SettingProblem[]>();
  if (problems.length === 0 || problems === dismissed) return null;
  const more = problems.length - SHOWN_PROBLEMS;
  return (
    <div className="notice settings-problems" role="alert" data-level="warning">
      <TriangleAlert />
      <ul>
        {problems.slice(0, SHOWN_PROBLEMS).map((problem, index) => (
          <li key={index}>{sentenceOf(problem)}</li>
        ))}
        {more > 0 && <li>And {more} more.</li>}
      </ul>
      <button className="button small" onClick={() => void openSettingsFile(workbench, problems[0]?.line)}>
        Open file
      </button>
      <IconButton icon={X} label="Dismiss" keepsKeyboard onClick={() => setDismissed(problems)} />
    </div>
  );
}
