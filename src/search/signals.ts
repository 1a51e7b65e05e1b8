/** What speaks for or against a paragraph or row deciding a question. docs/benchmarks.md says how they are weighed. */
export const SIGNALS = [
  // Of the query's terms, against the best passage's score.
  /** BM25 of the piece, with its passage and headings as fields. */
  "match",
  "matchRoot",
  "matchOfSentence",
  /** Not scaled, so that a strong match stands out more than a weak one. */
  "rawMatch",
  /** With every term equally rare. */
  "flatMatch",
  /** Of terms that most of the leading passages hold, and which thus tell none from another. */
  "crowdedMatch",
  "expansionMatch",
  "exactMatch",
  /** BM25 of the piece's own text. */
  "ownMatch",
  "ownTerms",
  /** By their rarity within the document. */
  "ownTermsLocally",
  /** Among its first few, as in a definition or a row. */
  "openingTerms",
  "ownPairs",
  "termsWithHeadings",
  "headingTerms",
  /** How nearly the heading says nothing but what the query says. */
  "headingShare",
  "outerHeadingTerms",
  // Of its passage, section and document.
  "keywordRank",
  "keywordScore",
  "previousScore",
  "documentScore",
  "documentPrior",
  "semanticRank",
  "sectionSimilarity",
  "sectionSize",
  // Of its kind.
  "size",
  "aside",
  "background",
  "figure",
  "row",
  "rule",
  "condition",
  "consequence",
  "quantity",
  "numberAskedFor",
] as const;

export type Signal = (typeof SIGNALS)[number];

/** Each signal's column in a matrix that has a row for each piece. */
export const COLUMN = Object.fromEntries(SIGNALS.map((name, column) => [name, column])) as Record<Signal, number>;
