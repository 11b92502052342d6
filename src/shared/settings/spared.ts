/** Programs that are meant to outlive the terminal they were started from. */
export const DEFAULT_SPARED: readonly string[] = [
  ['tmux', 'screen', 'zellij', 'ssh-agent', 'gpg-agent'],
  ['code', 'code-insiders', 'codium', 'cursor', 'zed', 'zed-editor', 'sublime_text'],
  ['emacs', 'gvim', 'MacVim', 'neovide', 'gedit', 'gnome-text-editor', 'kate', 'notepad', 'notepad++'],
  ['idea', 'idea64', 'pycharm', 'webstorm', 'goland', 'clion', 'rider', 'devenv'],
  ['firefox', 'firefox-bin', 'firefox-esr', 'chrome', 'Google Chrome', 'chromium', 'chromium-browser'],
  ['brave', 'msedge', 'opera', 'vivaldi-bin', 'Safari'],
].flat();
