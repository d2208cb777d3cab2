export const LOCALES = ['en', 'zh'] as const;
export type Locale = (typeof LOCALES)[number];

/** A phrase in each locale, in the order of `LOCALES`. */
export type Phrase = readonly [en: string, zh: string];

export function translate(phrase: Phrase, locale: Locale = 'en'): string {
  return phrase[LOCALES.indexOf(locale)];
}

export function translateAll<Key extends string>(
  phrases: Record<Key, Phrase>,
  locale: Locale = 'en',
): Record<Key, string> {
  const entries = Object.entries<Phrase>(phrases).map(([key, phrase]) => [key, translate(phrase, locale)]);
  return Object.fromEntries(entries);
}
