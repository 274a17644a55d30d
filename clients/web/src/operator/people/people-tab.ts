// The People tab: who is here, anyone who ever was, and the names that they may have.

import type { FoundVisitor } from "../../connection/moderation-messages";
import { withQuery } from "../../connection/owner-api";
import type { Status, VisitorStatus } from "../../connection/owner-messages";
import type { Show } from "../../connection/protocol";
import { make, makeName, write } from "../../ui/dom";
import { Rows } from "../../ui/rows";
import { button, input } from "../../ui/widgets";
import type { OperatedWall, Tab } from "../operated-wall";
import { Reloader } from "../reloader";
import { whereabouts } from "../status-text";
import { nameRules } from "./name-rules";
import { knownAs, particulars } from "./people-text";
import { type Person, personRow } from "./person-row";
import { Rulings } from "./rulings";
import { ShortList } from "./short-list";

const MAX_FOUND = 100;

export function mountPeople(root: HTMLElement, wall: OperatedWall): Tab {
  const search = input("search", { type: "search", placeholder: "Find any name", maxLength: 200 });
  Object.assign(search, { autocapitalize: "none", spellcheck: false });
  search.setAttribute("aria-label", "Find any name");
  const reloader = new Reloader(async () => {
    const name = search.value.trim();
    const path = withQuery("visitors", { name, limit: MAX_FOUND + 1 });
    const [matches] = await Promise.all([
      name ? wall.api.call<FoundVisitor[]>("GET", path) : [],
      rulings.load(),
    ]);
    found.show(matches.slice(0, MAX_FOUND).map(fromRecord));
    write(found.heading, foundCaption(matches.length));
    found.element.hidden = !name;
    here.element.hidden = !!name;
  });
  const rulings = new Rulings(wall, () => reloader.run());
  const people = (id: string) =>
    new ShortList<Person>(
      id,
      ({ key }) => key,
      (person) => personRow(person, wall, rulings),
    );
  const [here, found] = [people("visitors"), people("found")];
  here.element.hidden = false;
  search.addEventListener("input", () => reloader.run());

  const chips = make("div", "chips");
  const boards = make("details", "card", make("summary", "", "Names on the boards"), chips);
  const boardNames = new Rows<string>(chips, String, (name) => ({
    element: button("quiet", makeName(name), () => {
      search.value = name;
      search.scrollIntoView({ block: "center" });
      return reloader.run();
    }),
  }));

  root.append(make("h1", "", "People"), search, reloader.element, found.element, here.element);
  root.append(boards, rulings.list.element, nameRules(wall), rulings.receipt);
  let revisionSeen = wall.status.rulings_revision;
  wall.watch(() => {
    const { status, show } = wall;
    here.show(status.visitors.map(fromStatus));
    write(here.heading, hereCaption(status, show));
    boardNames.show(status.score_names);
    boards.hidden = !status.score_names.length;
    // Another of the owner's phones has made a ruling.
    if (revisionSeen !== status.rulings_revision && !root.hidden) void reloader.run();
    revisionSeen = status.rulings_revision;
  });
  return { enter: () => void reloader.run() };
}

function fromStatus(visitor: VisitorStatus): Person {
  const { key, name, chosen } = visitor;
  return { key, name, detail: whereabouts(visitor), isNamed: chosen };
}

function fromRecord(visitor: FoundVisitor): Person {
  const [name, detail] = [knownAs(visitor), particulars(visitor)];
  return { key: visitor.visitor, name, detail, isNamed: !!visitor.names.length };
}

function foundCaption(count: number): string {
  if (count > MAX_FOUND) return `The ${MAX_FOUND} seen last. Type more to find others`;
  return count ? `${count} found` : "Nobody has had that name";
}

function hereCaption({ visitors }: Status, show: Show | undefined): string {
  if (!visitors.length) return "Nobody is playing";
  // A crowd is listed only in part, and `playing` also counts bots.
  const seated = visitors.filter(({ seat }) => seat !== null).length;
  const isCrowd = show && show.playing > show.players.length;
  const playing = isCrowd ? show.playing : seated;
  return show?.waiting ? `${playing} playing, ${show.waiting} waiting` : `${playing} playing`;
}
