// macOS shows no notification from an app that is not signed, and electron-builder signs ad hoc only when told to.

/**
 * Not in electron-builder.yml, where an identity would take the place of the certificate that these variables give.
 * @param {NodeJS.ProcessEnv} env @returns {{ identity?: string }} options for electron-builder's `mac`
 */
export const macSigning = (env) => (env.CSC_LINK || env.CSC_NAME ? {} : { identity: '-' });
