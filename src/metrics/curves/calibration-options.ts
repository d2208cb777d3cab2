import type { WarningOptions } from '../../core/diagnostics.js';
import { defineChoiceOption, defineNumberOption, defineOption, WARNING_OPTION } from '../../core/option-rules.js';
import type { OptionRule, OptionSchema } from '../../core/options.js';

export interface BinningOptions {
  /** The number of bins for calibration and ECE. Default 10. */
  bins?: number | undefined;
  /** Bins of equal width from 0 to 1 (the default), or of equal sample count. */
  binning?: 'uniform' | 'quantile' | undefined;
}

export interface CalibrationOptions extends BinningOptions, WarningOptions {
  /** A level such as 0.95 adds an interval to each bin. */
  confidence?: number | undefined;
}

export const DEFAULT_BIN_COUNT = 10;

export const CONFIDENCE_OPTION: OptionRule = defineOption({
  ...defineNumberOption('add intervals at this level, such as 0.95', { min: 0, max: 1 }),
  expected: 'a level between 0 and 1, such as 0.95',
  isValid: (value) => typeof value === 'number' && value > 0 && value < 1,
});

export const BINNING_OPTIONS: OptionSchema<BinningOptions> = {
  bins: defineNumberOption(`number of bins for calibration and ECE (default: ${DEFAULT_BIN_COUNT})`, {
    min: 1,
    max: 1000,
    integer: true,
  }),
  binning: defineChoiceOption('bins of equal width (default) or equal sample count', ['uniform', 'quantile']),
};

export const CALIBRATION_OPTIONS: OptionSchema<CalibrationOptions> = {
  ...BINNING_OPTIONS,
  confidence: CONFIDENCE_OPTION,
  onWarning: WARNING_OPTION,
};
