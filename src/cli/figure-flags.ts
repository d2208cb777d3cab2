import { type Command, Option } from 'commander';
import { checkOptions, type OptionRule } from '../charts/option-rules.js';
import { growingList, list, number, size } from './flag-values.js';
import { kebab, onWarning } from './messages.js';

type Rules = Record<string, OptionRule>;

function flagsFor(name: string, rule: OptionRule): Option[] {
  const flag = kebab(name);
  const taking = (value: string, parse: (text: string, before: never) => unknown = String): Option[] => [
    new Option(`--${flag} <${value}>`, rule.help).argParser(parse as (text: string) => unknown),
  ];
  switch (rule.type) {
    case 'switch':
      // Both forms work; the help shows those that change something.
      return [
        new Option(`--${flag}`, rule.help).hideHelp(rule.on === true),
        new Option(`--no-${flag}`, rule.on === true ? rule.help : 'the opposite').hideHelp(rule.on === false),
      ];
    case 'number':
      return taking('number', number);
    case 'choice':
      return taking(rule.choices.join('|'));
    case 'text':
      return taking('text', (text) => text.replaceAll('\\n', '\n'));
    case 'label':
      return taking('class');
    case 'size':
      return taking('WxH', size);
    case 'colors':
      return taking('name', (text) => (text.includes(',') ? list(text) : text));
    case 'files':
    case 'labels':
      return taking('list', growingList);
    case 'pair':
      return taking('a,b', list);
  }
}

/** A flag for each option of a figure, unless the command has one of that name already. */
export function addFigureFlags(command: Command, rules: Rules): void {
  command.optionsGroup('Figure:');
  const taken = new Set(command.options.map((option) => option.attributeName()));
  for (const [name, rule] of Object.entries(rules)) {
    if (!taken.has(name)) for (const option of flagsFor(name, rule)) command.addOption(option);
  }
}

/** The figure's options among the flags, checked before any file is read. */
export function figureOptions<Options>(flags: object, rules: Rules): Options {
  const options = { ...Object.fromEntries(Object.entries(flags).filter(([name]) => name in rules)), onWarning };
  checkOptions(options, rules);
  return options as Options;
}
