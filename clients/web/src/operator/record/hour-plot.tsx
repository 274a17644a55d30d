// The figures of a night: four totals, and a plot by hour of the one that is chosen.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Figures, Hour, Tally } from "../../connection/scores-messages";
import { counted, duration, titleOf } from "../../owner/wording";
import { dayOf, stretches, timeOf } from "./local-time";

/** The colours of the most played games, in order. All the other games share the last colour. */
const GAME_COLORS = ["#3cf0aa", "#5b8cff", "#ffc53d", "#ff7089", "#c9a2ff", "#6a6e84"];

interface Measure {
  label: string;
  height(tally: Tally): number;
  /** The short text above a bar. */
  figure(tally: Tally): string;
  total(tally: Tally): string;
  sentence(tally: Tally): string;
}

const VISITORS = count("Visitors", "visitor", ({ visitors }) => visitors);
const ROUNDS = count("Rounds", "round", ({ rounds }) => rounds);
const WAITS: Measure = {
  label: "Mean wait",
  height: (tally) => tally.mean_wait_s,
  figure: (tally) => duration(tally.mean_wait_s).replace(/\s(.).*/, "$1"),
  total: (tally) => duration(tally.mean_wait_s),
  sentence: (tally) => `a mean wait of ${duration(tally.mean_wait_s)}`,
};
const GAMES: Measure = {
  ...ROUNDS,
  label: "Favourite",
  total: ({ games }) => titleOf(ranked(games)[0]?.[0] ?? "–"),
  sentence: ({ games }) =>
    ranked(games)
      .map(([game, count]) => `${titleOf(game)} ${count}`)
      .join(", ") || "no rounds",
};

/** With an hour picked, the totals are that hour's. */
export function HourPlot(props: {
  figures: Figures;
  picked: Hour | undefined;
  onPick(start: number | undefined): void;
}) {
  const {
    figures: { total, hours },
    picked,
  } = props;
  const [measure, setMeasure] = useState(VISITORS);
  const plot = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => plot.current?.scrollTo(plot.current.scrollWidth, 0), [hours[0]?.start]);
  const tally = picked ?? total;
  const tallest = Math.max(1, ...hours.map(measure.height));
  const parts = (part: Tally) => (measure === GAMES ? shares(part, total) : []);

  const bar = (hour: Hour) => {
    const [height, isPicked] = [measure.height(hour), picked?.start === hour.start];
    return (
      <button
        key={hour.start}
        type="button"
        class="hour"
        data-figure={height ? measure.figure(hour) : ""}
        data-hour={timeOf(hour.local).slice(0, 2)}
        disabled={!hour.visitors && !hour.rounds}
        aria-pressed={isPicked}
        aria-label={`${timeOf(hour.local)}: ${measure.sentence(hour)}`}
        onClick={() => props.onPick(isPicked ? undefined : hour.start)}
      >
        <span class="bar" style={{ "--height": `${height / tallest}` }}>
          {parts(hour).map(({ rounds, color }) => (
            <i key={color} style={{ "--color": color, flexGrow: rounds }} />
          ))}
        </span>
      </button>
    );
  };
  return (
    <div class="card">
      <div class="totals">
        {[VISITORS, ROUNDS, WAITS, GAMES].map((each) => (
          <button
            key={each.label}
            type="button"
            aria-pressed={each === measure}
            onClick={() => setMeasure(each)}
          >
            <b>{each.total(tally)}</b> <small>{each.label}</small>
          </button>
        ))}
      </div>
      <div ref={plot} class={picked ? "plot picked" : "plot"}>
        {stretches(hours).map((stretch) => (
          <div key={stretch[0]?.start} class="stretch" style={{ "--hours": `${stretch.length}` }}>
            <div class="hours">{stretch.map(bar)}</div>
            <small>{dayOf(stretch[0]?.local ?? "")}</small>
          </div>
        ))}
      </div>
      <ul class="legend">
        {parts(tally).map(({ title, rounds, color }) => (
          <li key={color} style={{ "--color": color }}>
            {title} <b>{rounds}</b>
          </li>
        ))}
      </ul>
      <small>
        {measure === WAITS && `The longest wait was ${duration(tally.longest_wait_s)}. `}
        {picked
          ? `The hour from ${timeOf(picked.local)}. Tap it again for the whole night.`
          : "Tap an hour for its figures and rounds."}
      </small>
    </div>
  );
}

/** A game's colour goes by its rank in `total`, so that it is the same from hour to hour. */
function shares({ games }: Tally, total: Tally) {
  const order = ranked(total.games).map(([game]) => game);
  const all = GAME_COLORS.map((color, place) => {
    const mine = order.slice(place, place === GAME_COLORS.length - 1 ? undefined : place + 1);
    const title = mine.length > 1 ? "Others" : titleOf(mine[0] ?? "");
    return { title, color, rounds: mine.reduce((sum, game) => sum + (games[game] ?? 0), 0) };
  });
  return all.filter(({ rounds }) => rounds);
}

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

/** Sorts again, since JavaScript reorders an object's keys if a game has a name like 2048. */
function ranked(games: Tally["games"]): [string, number][] {
  return Object.entries(games).sort((a, b) => b[1] - a[1]);
}
