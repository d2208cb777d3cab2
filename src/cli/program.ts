import { Command, CommanderError } from 'commander';
import { loadCommands } from './load-commands.js';
import { EXIT_CODES, reportError, writeStderr } from './messages.js';
import { formatExamples, getHelpWidth, registerCommand } from './register-command.js';
import { getStandardStream } from './standard-streams.js';

// Skia would otherwise enumerate the system fonts on load. None is ever used.
process.env.DISABLE_SYSTEM_FONTS_LOAD = '1';

const EXAMPLES = [
  'confmat plot predictions.csv -o matrix.png',
  'confmat report predictions.csv --min accuracy=0.9',
  'confmat roc scores.csv -o roc.svg',
  'confmat compare base.csv new.csv --max-drop recall=0.02',
];
const EXIT_CODE_HELP = 'Exit codes:\n  0  success\n  1  a gate or --check failed\n  2  invalid usage or input';

async function parseAndRun(version: string): Promise<void> {
  const program = new Command('confmat')
    .description("Confusion matrices, metrics and curves from a classifier's predictions.")
    .version(version)
    .exitOverride()
    .configureHelp({ minWidthToWrap: 20 })
    .configureOutput({
      writeOut: (text) => getStandardStream('stdout').write(text),
      writeErr: (text) => getStandardStream('stderr').write(text),
      getOutHelpWidth: getHelpWidth,
      outputError: (message) => writeStderr(`${message.trim().replace(/\n/g, ' ')}; --help lists the usage`),
    })
    .addHelpText('after', () => `${formatExamples(EXAMPLES)}\n\n${EXIT_CODE_HELP}`);
  for (const definition of await loadCommands(process.argv[2])) registerCommand(program, definition);
  await program.parseAsync();
}

/** Node would exit with 0, and no output. */
function reportUnsettledCommand(): void {
  reportError(new Error('the event loop emptied before the command finished'));
}

export async function runProgram(version: string): Promise<void> {
  process.once('beforeExit', reportUnsettledCommand);
  try {
    await parseAndRun(version);
  } catch (error) {
    if (!(error instanceof CommanderError)) reportError(error);
    else if (error.exitCode !== 0) process.exitCode = EXIT_CODES.usage;
  } finally {
    process.off('beforeExit', reportUnsettledCommand);
  }
}
