// Every kind of connection. The form of each one's name is in `@shared/connection`.
import type { Remote } from '@shared/connection';
import { container } from './containers/docker';
import { kubernetes } from './containers/kubernetes';
import type { ConnectionKind } from './kind';
import { ssh } from './ssh/ssh';
import { wsl } from './wsl/wsl';

export const KINDS: Record<Remote['kind'], ConnectionKind<Remote>> = {
  ssh,
  wsl,
  docker: container('docker'),
  podman: container('podman'),
  k8s: kubernetes,
};
