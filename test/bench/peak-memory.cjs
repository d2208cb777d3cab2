const { existsSync, readFileSync } = require('node:fs');

// On Linux, maxRSS starts from the parent's.
const STATUS = '/proc/self/status';
const kibibytes = () =>
  existsSync(STATUS) ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, 'utf8'))[1] : process.resourceUsage().maxRSS;

process.on('exit', () => process.stderr.write(`\n${Math.round((kibibytes() * 1024) / 1e6)}`));
