// The pages of tool instances: their list, and one's terminal.
import '../../ui/base.css';
import './tools.css';
import { ChevronRight, Container, KeyRound, ShieldOff } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useLayoutEffect } from 'react';
import { createRoot } from 'react-dom/client';
import { type ShownInstance, terminalPath, type ToolPage, TOOLS_PATH } from '@shared/tool-terminal';
import { applyTheme } from '../../ui/theme';
import { useTheme } from '../phone/scheme';
import { fitAboveKeyboard } from '../phone/viewport';
import { signIn } from './sign-in';

const TerminalPage = lazy(async () => ({ default: (await import('./TerminalPage')).TerminalPage }));

function List({ instances }: { instances: ShownInstance[] }): ReactNode {
  return (
    <main className="tool-list">
      <title>Tool instances</title>
      <h1>Tool instances</h1>
      {instances.length === 0 && (
        <p className="muted">
          There is none for you yet. They are added in Tandem's settings, under Connections.
        </p>
      )}
      <ul>
        {instances.map(({ id, name, connection }) => (
          <li key={id}>
            <a href={terminalPath(id)}>
              <Container className="muted" />
              <strong className="clip">{name}</strong>
              <span className="clip muted spacer">{connection}</span>
              <ChevronRight className="muted" />
            </a>
          </li>
        ))}
      </ul>
    </main>
  );
}

function Refused({ status, error }: { status: number; error: string }): ReactNode {
  return (
    <main className="empty">
      {status === 401 ? <KeyRound aria-hidden /> : <ShieldOff aria-hidden />}
      <h1>{status === 401 ? 'Sign in to Tandem' : 'This terminal is not available'}</h1>
      <p>
        {status === 401
          ? "Open it from Tandem's settings, under Connections, or pair this browser first."
          : error}
      </p>
      {status !== 401 && (
        <a className="button" href={TOOLS_PATH}>
          All tool instances
        </a>
      )}
    </main>
  );
}

function Page({ page }: { page: ToolPage }): ReactNode {
  const theme = useTheme();
  useLayoutEffect(() => applyTheme(theme), [theme]);
  if ('instances' in page) return <List instances={page.instances} />;
  if ('status' in page) return <Refused {...page} />;
  return (
    <Suspense>
      <TerminalPage instance={page.instance} theme={theme} />
    </Suspense>
  );
}

const read = (page: Document): ToolPage =>
  JSON.parse(page.getElementById('data')?.textContent ?? '') as ToolPage;

/** The page that this address gives once the browser has its cookie. */
async function signedIn(first: ToolPage): Promise<ToolPage> {
  const ticket = new URLSearchParams(location.hash.slice(1)).get('ticket') ?? undefined;
  history.replaceState(null, '', location.pathname);
  if (!('status' in first) || (await signIn(ticket)) !== 'signed_in') return first;
  const again = await fetch(location.pathname, { headers: { Accept: 'text/html' } });
  return read(new DOMParser().parseFromString(await again.text(), 'text/html'));
}

fitAboveKeyboard();
createRoot(document.getElementById('root') ?? document.body).render(
  <Page page={await signedIn(read(document))} />,
);
