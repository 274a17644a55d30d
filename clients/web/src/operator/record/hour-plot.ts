// The figures of a night: four totals, and a plot by hour of the one that is chosen.

import type { Figures, Hour, Tally } from "../../connection/scores-messages";
import { make, write } from "../../ui/dom";
import { type Row, Rows } from "../../ui/rows";
import { button } from "../../ui/widgets";
import { counted, duration } from "../wording";
import { dayOf, stretches, timeOf } from "./local-time";

/** For the favourite games, in order. The rest share the last. */
const GAME_COLORS = ["#3cf0aa", "#5b8cff", "#ffc53d", "#ff7089", "#c9a2ff", "#6a6e84"];

interface Measure {
  label: string;
  height(tally: Tally): number;
  /** Over a bar. */
  figure(tally: Tally): string;
  total(tally: Tally): string;
  sentence(tally: Tally): string;
}

/** Owns which measure is plotted. A tap on an hour is passed to `onPick`. */
export class HourPlot {
  private readonly tiles = make("div", "totals");
  private readonly plot = make("div", "plot");
  private readonly legend = make("ul", "legend");
  private readonly caption = make("small", "");
  readonly element = make("div", "card", this.tiles, this.plot, this.legend, this.caption);
  private readonly games: Measure;
  private readonly totals = new Map<Measure, HTMLButtonElement>();
  private readonly groups = new Rows<Hour[]>(
    this.plot,
    ([first]) => first?.start ?? 0,
    () => this.group(),
  );
  private measure: Measure;
  private figures: Figures | undefined;
  private picked: Hour | undefined;
  private tallest = 1;

  constructor(
    private readonly titleOf: (game: string) => string,
    private readonly onPick: (start: number | undefined) => void,
  ) {
    const rounds = count("Rounds", "round", ({ rounds }) => rounds);
    this.measure = count("Visitors", "visitor", ({ visitors }) => visitors);
    this.games = {
      ...rounds,
      label: "Favourite",
      total: ({ games }) => titleOf(ranked(games)[0]?.[0] ?? "–"),
      sentence: ({ games }) =>
        ranked(games)
          .map(([game, count]) => `${titleOf(game)} ${count}`)
          .join(", ") || "no rounds",
    };
    for (const measure of [this.measure, rounds, WAITS, this.games]) {
      const tile = button("", make("b", ""), () => {
        this.measure = measure;
        this.draw();
      });
      tile.append(" ", make("small", "", measure.label));
      this.totals.set(measure, tile);
    }
    this.tiles.append(...this.totals.values());
    this.element.hidden = true;
  }

  /** With an hour picked, the totals are that hour's. */
  show(figures: Figures, picked: Hour | undefined): void {
    const isNew = figures.hours[0]?.start !== this.figures?.hours[0]?.start;
    [this.figures, this.picked] = [figures, picked];
    this.element.hidden = !figures.hours.length;
    this.draw();
    if (isNew) this.plot.scrollLeft = this.plot.scrollWidth;
  }

  private draw(): void {
    if (!this.figures) return;
    const { measure, picked } = this;
    const { total, hours } = this.figures;
    const tally = picked ?? total;
    for (const [each, tile] of this.totals) {
      write(tile.firstChild as HTMLElement, each.total(tally));
      tile.setAttribute("aria-pressed", `${each === measure}`);
    }
    this.tallest = Math.max(1, ...hours.map(measure.height));
    this.plot.classList.toggle("picked", !!picked);
    this.groups.show(stretches(hours));
    this.legend.replaceChildren(
      ...(measure === this.games ? this.shares(tally) : []).map(({ title, rounds, color }) =>
        colored(make("li", "", `${title} `, make("b", "", `${rounds}`)), color),
      ),
    );
    const scope = picked
      ? `The hour from ${timeOf(picked.local)}. Tap it again for all.`
      : "Tap an hour for its figures and rounds.";
    const longest = `The longest wait was ${duration(tally.longest_wait_s)}. `;
    write(this.caption, measure === WAITS ? longest + scope : scope);
  }

  /** A game keeps its colour from hour to hour. */
  private shares({ games }: Tally) {
    const order = ranked(this.figures?.total.games ?? {}).map(([game]) => game);
    const shares = GAME_COLORS.map((color, place) => {
      const mine = order.slice(place, place === GAME_COLORS.length - 1 ? undefined : place + 1);
      const title = mine.length > 1 ? "Others" : this.titleOf(mine[0] ?? "");
      return { title, color, rounds: mine.reduce((sum, game) => sum + (games[game] ?? 0), 0) };
    });
    return shares.filter(({ rounds }) => rounds);
  }

  private group(): Row<Hour[]> {
    const [row, day] = [make("div", "hours"), make("small", "")];
    const bars = new Rows<Hour>(
      row,
      ({ start }) => start,
      ({ start }) => this.bar(start),
    );
    const element = make("div", "stretch", row, day);
    const update = (hours: Hour[]) => {
      bars.show(hours);
      write(day, dayOf(hours[0]?.local ?? ""));
      element.style.setProperty("--hours", `${hours.length}`);
    };
    return { element, update };
  }

  private bar(start: number): Row<Hour> {
    const bar = make("span", "bar");
    const element = button("hour", bar, () =>
      this.onPick(this.picked?.start === start ? undefined : start),
    );
    const update = (hour: Hour) => {
      const { measure } = this;
      const height = measure.height(hour);
      element.dataset.figure = height ? measure.figure(hour) : "";
      element.dataset.hour = timeOf(hour.local).slice(0, 2);
      bar.style.setProperty("--height", `${height / this.tallest}`);
      bar.replaceChildren(
        ...(measure === this.games ? this.shares(hour) : []).map(({ rounds, color }) => {
          const part = colored(make("i", ""), color);
          part.style.flexGrow = `${rounds}`;
          return part;
        }),
      );
      element.disabled = !hour.visitors && !hour.rounds;
      element.setAttribute("aria-pressed", `${this.picked?.start === start}`);
      element.setAttribute("aria-label", `${timeOf(hour.local)}: ${measure.sentence(hour)}`);
    };
    return { element, update };
  }
}

const WAITS: Measure = {
  label: "Mean wait",
  height: (tally) => tally.mean_wait_s,
  figure: (tally) => duration(tally.mean_wait_s).replace(/\s(.).*/, "$1"),
  total: (tally) => duration(tally.mean_wait_s),
  sentence: (tally) => `a mean wait of ${duration(tally.mean_wait_s)}`,
};

function count(label: string, noun: string, height: Measure["height"]): Measure {
  const brief = new Intl.NumberFormat("en", { notation: "compact" });
  return {
    label,
    height,
    figure: (tally) => brief.format(height(tally)),
    total: (tally) => height(tally).toLocaleString("en"),
    sentence: (tally) => counted(height(tally), noun),
  };
}

/** The server's order would not last in an object, for a game with a name like 2048. */
function ranked(games: Tally["games"]): [string, number][] {
  return Object.entries(games).sort((a, b) => b[1] - a[1]);
}

function colored(element: HTMLElement, color: string): HTMLElement {
  element.style.setProperty("--color", color);
  return element;
}
