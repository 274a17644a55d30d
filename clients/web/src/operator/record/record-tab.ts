// The Record tab: a night's figures, its rounds and replays, and copies to keep.

import { withQuery } from "../../connection/owner-api";
import type { Figures, Night, Span } from "../../connection/scores-messages";
import { make } from "../../ui/dom";
import { download } from "../../ui/download";
import { button, type Offer, offer } from "../../ui/widgets";
import type { OperatedWall, Tab } from "../operated-wall";
import { Reloader } from "../reloader";
import { titleOf } from "../wording";
import { HourPlot } from "./hour-plot";
import { dayOf } from "./local-time";
import { ReplayViewer } from "./replay-viewer";
import { RoundList } from "./round-list";

const [TONIGHT, ALL] = ["", "all"];
const EXPORTS = { Hours: "figures.csv", Rounds: "rounds.csv", Scores: "scores.csv" };

export function mountRecord(root: HTMLElement, wall: OperatedWall): Tab {
  const chooser = make("select", "field");
  chooser.setAttribute("aria-label", "Night");
  offer(chooser, nightChoices([]), TONIGHT);
  const nothing = Object.assign(make("p", "lead", "Nobody has played yet."), { hidden: true });
  const viewer = new ReplayViewer(wall);
  const plot = new HourPlot((game) => titleOf(wall.status, game), pick);
  const rounds = new RoundList(wall, viewer, pick);
  let span: Span = {};
  let figures: Figures | undefined;
  let picked: number | undefined;
  let isChosen = false;

  async function pick(start: number | undefined): Promise<void> {
    if (!figures) return;
    const hour = figures.hours.find((each) => each.start === start);
    picked = hour?.start;
    plot.show(figures, hour);
    await rounds.show(span, figures, hour);
  }

  const reloader = new Reloader(async () => {
    const nights = await wall.api.call<Night[]>("GET", "nights");
    const choices = nightChoices(nights);
    const load = async (value: string) => {
      offer(chooser, choices, value);
      const night = nights[choices.findIndex((choice) => choice[0] === value)];
      const wanted = night ? { since: night.since, until: night.until } : {};
      [figures, span] = [await wall.api.call<Figures>("GET", withQuery("figures", wanted)), wanted];
      return figures.hours.length > 0;
    };
    let hasAny = await load(chooser.value);
    // On the morning after, it is last night that is wanted.
    if (!hasAny && !isChosen && nights[1]) hasAny = await load(nights[1].date);
    isChosen = true;
    nothing.hidden = hasAny;
    await pick(picked);
  });
  chooser.addEventListener("change", () => {
    [picked, isChosen] = [undefined, true];
    void reloader.run();
  });

  root.append(make("div", "title", make("h1", "", "Record"), chooser), reloader.element, nothing);
  root.append(plot.element, rounds.element, ...copies(wall, () => span), viewer.receipt);
  let seen = "";
  wall.watch(() => {
    const news = `${wall.status.round} ${wall.show?.boards} ${wall.show?.phase === "results"}`;
    if (news !== seen && !root.hidden) void reloader.run();
    seen = news;
  });
  return { enter: () => void Promise.all([reloader.run(), viewer.check()]) };
}

/** In the order of `nights`, of which the first is tonight. */
function nightChoices(nights: Night[]): Offer[] {
  const year = nights[0]?.date.slice(0, 4);
  const earlier = nights.slice(1).map(({ date }): Offer => {
    const its = date.slice(0, 4);
    return [date, its === year ? dayOf(date) : `${dayOf(date)} ${its}`];
  });
  return [[TONIGHT, "Tonight"], ...earlier, [ALL, "All nights"]];
}

function copies(wall: OperatedWall, span: () => Span): HTMLElement[] {
  const save = async (path: string) => download(await wall.api.file(path));
  const sheets = Object.entries(EXPORTS).map(([label, path]) => {
    const element = button("quiet", label, () => save(withQuery(path, span())));
    element.setAttribute("aria-label", `${label} as CSV`);
    return element;
  });
  const backup = button("quiet", "Save a backup", () => save("backup"));
  const lead = "A zip of every night’s scores and replays, and the settings.";
  return [
    make("div", "card", make("h2", "", "Export as CSV"), make("div", "actions", ...sheets)),
    make("div", "card", backup, make("small", "", `${lead} “wallcade restore” unpacks it.`)),
  ];
}
