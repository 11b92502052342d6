import type { Command } from 'commander';

export function addGuardCommands(program: Command): void {
  program
    .command('scan-push', { hidden: true })
    .description("the publish guard's pre-push hook")
    .argument('<remote>')
    .argument('<url>')
    // Loaded on demand, since no other command needs its rules.
    .action(async (remote: string, url: string) => (await import('./pre-push')).prePush(remote, url));
}
