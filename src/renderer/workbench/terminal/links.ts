// A terminal's links: addresses in the text, OSC 8, and places in files. Each shows its real target under the
// pointer, and opens only with a modifier held, so that selecting text opens nothing.
import { WebLinksAddon } from '@xterm/addon-web-links';
import type { ILink, Terminal } from '@xterm/xterm';
import { LINK_REFUSED, openableUrl, PATH_CHARS } from '@shared/api/terminal';
import type { ShellId } from '@shared/ids';
import { pictureIn } from '@shared/pictures';
import { KEYBOARD_OS } from '../../client/platform';
import { FileLinks } from '../../terminal/file-links';
import { linkModifier } from '../../terminal/platform-keys';
import { WEB_ADDRESS } from '../../terminal/references';
import { wrappedLine } from '../../terminal/wrapped-line';
import { displayed, type HoveredLink } from '../../ui/LinkTarget';
import type { Workbench } from '../workbench';

type Handlers = Required<Pick<ILink, 'activate' | 'hover' | 'leave'>>;

const MAIL_ADDRESS = /\bmailto:[^\s"'`<>()[\]]+(?<![.,:;!?*])/g;

export function addLinks(
  workbench: Workbench,
  terminal: Terminal,
  shell: ShellId,
  onHover: (link: HoveredLink | undefined) => void,
): void {
  const modifier = linkModifier(KEYBOARD_OS);
  const opens = (event: MouseEvent): boolean => event.button === 0 && event[modifier.key];
  const leave = (): void => onHover(undefined);
  const show = ({ clientY }: MouseEvent, target: string, hint: string): void => {
    const { top = 0, height = 0 } = terminal.element?.getBoundingClientRect() ?? {};
    onHover({ target, hint, low: clientY > top + height / 2 });
  };

  const address: Handlers = {
    activate(event, text) {
      if (opens(event) && !pictureIn(text))
        void workbench.attempt(workbench.client.desktop('openLink', text));
    },
    hover(event, text) {
      if (pictureIn(text)) return;
      const url = openableUrl(text);
      show(event, url ? displayed(url) : text, url ? `${modifier.label}+click to open` : LINK_REFUSED);
    },
    leave,
  };
  terminal.options.linkHandler = { ...address, allowNonHttpProtocols: true };
  terminal.loadAddon(new WebLinksAddon(address.activate, { ...address, urlRegex: WEB_ADDRESS }));
  // The addon takes only addresses that have a host.
  terminal.registerLinkProvider({
    provideLinks(row, reply) {
      const line = wrappedLine(terminal.buffer.active, terminal.cols, row - 1);
      const toLink = ({ 0: text, index }: RegExpExecArray): ILink => ({
        ...address,
        text,
        range: line.rangeOf(index, index + text.length),
      });
      reply([...line.text.matchAll(MAIL_ADDRESS)].map(toLink));
    },
  });

  terminal.registerLinkProvider(
    new FileLinks(terminal, {
      async locate(paths) {
        const input = { paths: paths.map((path) => path.slice(0, PATH_CHARS)), shell_id: shell };
        return (await workbench.ask('editor.locate', input))?.files ?? [];
      },
      linkTo: ({ path, line, column }, range) => ({
        range,
        text: [path, line, column].filter(Boolean).join(':'),
        activate(event) {
          if (opens(event)) workbench.act('editor.open', { path, line, column, shell_id: shell });
        },
        hover: (event, text) => show(event, text, `${modifier.label}+click to edit`),
        leave,
      }),
    }),
  );
}
