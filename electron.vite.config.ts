import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';

const path = (name: string): string => resolve(import.meta.dirname, name);
const shared = { resolve: { alias: { '@shared': path('src/shared'), '@system': path('src/system') } } };

/** V8 keeps every script's source, at two bytes a character if even one of them is outside Latin-1. */
const ASCII = { asciiOnly: true };

/** Part of the main process's build, so that `npm run dev` restarts when one of them changes. */
const bundledExtensions: Plugin = {
  name: 'bundled-extensions',
  buildStart() {
    for (const entry of readdirSync(path('extensions'), { recursive: true, withFileTypes: true }))
      if (entry.isFile()) this.addWatchFile(resolve(entry.parentPath, entry.name));
  },
  writeBundle() {
    execFileSync(process.execPath, [path('scripts/build-extensions.js')], { stdio: 'inherit' });
  },
};

/** For PDFs in Chinese, Japanese and Korean. They go beside the chunk that reads them. */
const characterMaps: Plugin = {
  name: 'character-maps',
  generateBundle() {
    const folder = path('node_modules/pdfjs-dist/cmaps');
    for (const name of readdirSync(folder))
      this.emitFile({
        type: 'asset',
        fileName: `chunks/cmaps/${name}`,
        source: readFileSync(resolve(folder, name)),
      });
  },
};

export default defineConfig({
  main: {
    ...shared,
    plugins: [bundledExtensions, characterMaps],
    // jsonc-parser's default build finds its own parts at run time, which a bundle cannot satisfy.
    ssr: { resolve: { mainFields: ['module', 'main'] } },
    build: {
      // The command runs on the user's own Node, which may be as old as this.
      target: 'node20',
      rolldownOptions: {
        // Names and lines stay, for the stacks in the error log.
        output: {
          comments: { jsdoc: false },
          minify: {
            compress: false,
            mangle: false,
            codegen: { ...ASCII, removeWhitespace: false, legalComments: 'inline' },
          },
        },
        input: {
          index: path('src/main/app/index.ts'),
          serve: path('src/main/app/serve.ts'),
          cli: path('src/cli/index.ts'),
          decoder: path('src/main/agents/attachments/decode/main.ts'),
        },
      },
    },
  },
  preload: {
    ...shared,
    // A sandboxed preload cannot be a module.
    build: { rolldownOptions: { output: { format: 'cjs', entryFileNames: 'index.cjs' } } },
  },
  renderer: {
    ...shared,
    plugins: [react()],
    build: {
      minify: true,
      // Shared among the pages, the workspace would be fifty files, and each is a round trip at every start.
      isolatedEntries: true,
      // Phones have other browsers than Electron's.
      target: 'es2022',
      // The content security policy allows no data: URLs.
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 1000,
      rolldownOptions: {
        // Each isolated entry is built inside a plugin, which would be reported as slow.
        checks: { bundlerTimings: false },
        // What a page needs at its start is one file, though screens that load later share parts of it.
        output: {
          minify: { codegen: ASCII },
          codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] },
        },
        input: {
          index: path('src/renderer/index.html'),
          phone: path('src/renderer/phone.html'),
          tools: path('src/renderer/tools.html'),
        },
      },
    },
  },
});
