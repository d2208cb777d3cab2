import { ConfmatError } from './diagnostics.js';

/** Requires a package with a native binary. `load` holds a literal `require`, which bundlers and tracers can see. */
export function loadNativeModule<Module>(packageName: string, load: () => Module): Module {
  try {
    return load();
  } catch (cause) {
    const platform = `${process.platform}-${process.arch}`;
    throw new ConfmatError(
      'UNSUPPORTED_PLATFORM',
      `the native binary of ${packageName} for ${platform} is missing or cannot be loaded; install confmat on the target platform with optional dependencies and install scripts enabled, and keep it out of bundles`,
      { cause },
    );
  }
}
