import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/seed.ts'],
    // The default leaves one core unused, which is half of a small CI machine.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests that import 'confmat' get the build, loaded by Node as a user's program would load it.
    server: { deps: { external: [/\/dist\//] } },
  },
});
