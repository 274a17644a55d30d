// The visitor's language. The server writes the one that the phone asks for into the page, as
// JSON in #translation, so `say` works from a script's first line.

/** Translations by their English. `{}` stands for a number or a name; `{2}` is the second one. */
type Sentences = Record<string, string>;

/** The two words of given names. An animal has its gender, as an index of an adjective's forms. */
interface NameWords {
  adjectives: Record<string, string[]>;
  animals: Record<string, [string, number]>;
}

const GIVEN_NAME = /^([A-Z]\w+) ([A-Z]\w+)( \d+)?$/;
const GAP = /\{(\d?)\}/g;
const ANYTHING = "(.+?)";
/**
 * What the server can put in a gap of a built-in sentence: a number, symbols or a quoted text. If
 * it matched words, our "{} wins" would match a game's "The longest wins".
 */
const NO_WORDS = "(\\d+|\\p{So}+|'.*')";
const SAID_ATTRIBUTES = ["aria-label", "title", "placeholder", "alt"];

export class Phrasebook {
  private readonly exact: Map<string, string>;
  private readonly patterns: [RegExp, string][];

  constructor(
    builtIn: Sentences = {},
    ofGames: Sentences = {},
    private readonly names?: NameWords,
  ) {
    this.exact = new Map(Object.entries({ ...ofGames, ...builtIn }));
    // The longest goes first, or "You scored {}" would also take "You scored 3 and won by 1".
    this.patterns = [...this.exact]
      .filter(([english]) => english.includes("{}"))
      .sort(([a], [b]) => b.length - a.length)
      .map(([english, translated]) => [
        patternOf(english, english in ofGames ? ANYTHING : NO_WORDS),
        translated,
      ]);
  }

  say(english: string, values: (string | number)[] = []): string {
    if (values.length) return fill(this.exact.get(english) ?? english, values);
    const exact = this.exact.get(english);
    if (exact) return exact;
    if (english.includes("\n")) return english.replace(/.+/g, (line) => this.say(line));
    for (const [pattern, translated] of this.patterns) {
      const found = pattern.exec(english);
      if (found) return fill(translated, found.slice(1));
    }
    return english;
  }

  name(name: string): string {
    const [, first = "", second = "", number = ""] = GIVEN_NAME.exec(name) ?? [];
    const [forms, animal] = [this.names?.adjectives[first], this.names?.animals[second]];
    if (!forms || !animal) return name;
    return fill(forms[animal[1] % forms.length] ?? "", animal) + number;
  }
}

const page: Document | undefined = globalThis.document; // unit tests have none
const phrasebook = new Phrasebook(
  ...(JSON.parse(page?.getElementById("translation")?.textContent ?? "[]") as ConstructorParameters<
    typeof Phrasebook
  >),
);

/**
 * `english` in the page's language, or as it is if there is no translation. Give a sentence whole:
 * `say(you.note)`, or `say("{} wins!", name)`. What fills a gap is never translated.
 */
export function say(english: string, ...values: (string | number)[]): string {
  return phrasebook.say(english, values);
}

/** A given name such as "Bold Badger 2" in the page's language. A chosen one stays as it is. */
export function sayName(name: string): string {
  return phrasebook.name(name);
}

/** An element marked `data-say` has its own text and its labels translated, not its children's. */
function translate(element: Element): void {
  for (const node of element.childNodes) {
    const english = node instanceof Text && node.data.trim().replace(/\s+/g, " ");
    if (english && say(english) !== english) node.textContent = say(english);
  }
  for (const name of SAID_ATTRIBUTES) {
    const english = element.getAttribute(name);
    if (english) element.setAttribute(name, say(english));
  }
  element.removeAttribute("data-say"); // until now, the styles have hidden it
}

function patternOf(english: string, gap: string): RegExp {
  const parts = english.split("{}").map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${parts.join(gap)}$`, "u");
}

function fill(sentence: string, values: (string | number)[]): string {
  let next = 0;
  return sentence.replace(GAP, (_, place) => `${values[place ? place - 1 : next++]}`);
}

page?.querySelectorAll("[data-say]").forEach(translate);
