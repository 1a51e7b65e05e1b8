import { Tokenizer } from "@huggingface/tokenizers";

/** A text's token ids, with the model's marks of start and end. */
export type Encode = (text: string) => number[];

/** The longest in the vocabulary of the model that specwire fetches. */
const MAX_PIECE_LENGTH = 18;

export function fullEncoder(json: string): Encode {
  const tokenizer = new Tokenizer(JSON.parse(json), {});
  return (text) => tokenizer.encode(text).ids;
}

/**
 * The same ids without reading all 30,000 pieces, which takes longer than a search. Only a part of a word can be its
 * piece, so those alone are looked up in the file's text. For a WordPiece file that ends in its vocabulary.
 */
export function sparingEncoder(json: string): Encode {
  const start = json.lastIndexOf('"vocab": {');
  const tokenizer = new Tokenizer(JSON.parse(`${json.slice(0, start)}"vocab": {}}}`), {});
  const vocabulary = json.slice(start);
  return (text) => {
    const words: string[] = tokenizer.pre_tokenizer!(tokenizer.normalizer!(text));
    const parts = [...new Set(words.flatMap(partsOf))].map((part) =>
      JSON.stringify(part)
        .slice(1, -1)
        .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"),
    );
    for (const [, piece, id] of vocabulary.matchAll(new RegExp(`\\s("(?:##)?(?:${parts.join("|")})"): (\\d+)`, "g")))
      tokenizer.model!.tokens_to_ids.set(JSON.parse(piece!), Number(id));
    return tokenizer.encode(text).ids;
  };
}

function partsOf(word: string): string[] {
  const letters = [...word];
  return letters.flatMap((_, start) => {
    const longest = letters.slice(start, start + MAX_PIECE_LENGTH);
    return longest.map((_, end) => longest.slice(0, end + 1).join(""));
  });
}
