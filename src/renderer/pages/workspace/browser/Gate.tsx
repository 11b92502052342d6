// What a browser sees in place of the workspace.
import { KeyRound, ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Grant } from '@shared/api/devices';
import { Alert } from '../../../ui/Alert';

function Login(): ReactNode {
  return (
    <p>
      Run <code>tandem login</code> on the machine where Tandem runs, and open the link that it prints. A link
      works once.
    </p>
  );
}

export function SignIn({ title, problem }: { title: string; problem: string | undefined }): ReactNode {
  return (
    <main className="empty gate">
      <KeyRound aria-hidden />
      <h1>{title}</h1>
      <Alert text={problem} />
      <Login />
    </main>
  );
}

export function Lowered({ grant }: { grant: Grant }): ReactNode {
  return (
    <main className="empty gate">
      <ShieldOff aria-hidden />
      <h1>This browser does not have full control</h1>
      <p>It may {grant === 'view' ? 'only watch' : 'watch and answer'}. The workspace needs full control.</p>
      <Login />
      <div className="field-row">
        <a className="button primary" href="/phone">
          Watch the panes
        </a>
        <button className="button" onClick={() => location.reload()}>
          Try again
        </button>
      </div>
    </main>
  );
}
