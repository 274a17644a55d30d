// The People tab: the visitors who are here, a search of past ones, and the rules for names.

import { useState } from "preact/hooks";
import type { FoundVisitor } from "../../connection/moderation-messages";
import { withQuery } from "../../connection/owner-api";
import { api, state } from "../../owner/store";
import { useAnswer } from "../answer";
import { SearchField } from "../search-field";
import { whereabouts } from "../status-text";
import { NameRules } from "./name-rules";
import { knownAs, particulars } from "./people-text";
import { PersonRow } from "./person-row";
import { Receipt, Rulings } from "./rulings";
import { ShortList } from "./short-list";

const MAX_FOUND = 100;

export function PeopleTab() {
  const [search, setSearch] = useState("");
  const { score_names } = state();
  const lookUp = (name: string, chip: Element) => {
    setSearch(name);
    chip.closest("main")?.scrollTo(0, 0);
  };
  return (
    <>
      <h1>People</h1>
      <SearchField label="Find any name" value={search} onValue={setSearch} />
      {search.trim() ? <Found name={search.trim()} /> : <Here />}
      {score_names.length > 0 && (
        <details class="card">
          <summary>Names on the boards</summary>
          <div class="chips">
            {score_names.map((name) => (
              <button
                key={name}
                type="button"
                class="quiet"
                onClick={(event) => lookUp(name, event.currentTarget)}
              >
                <bdi class="name">{name}</bdi>
              </button>
            ))}
          </div>
        </details>
      )}
      <Rulings />
      <NameRules />
      <Receipt />
    </>
  );
}

function Here() {
  const { visitors, playing, waiting } = state();
  const seated = playing ? `${playing} playing` : "Nobody is playing";
  return (
    <ShortList id="visitors" heading={waiting ? `${seated}, ${waiting} waiting` : seated}>
      {visitors.map((each) => (
        <PersonRow
          key={each.key}
          visitor={each.key}
          name={each.name}
          detail={whereabouts(each)}
          isNamed={each.chosen}
        />
      ))}
    </ShortList>
  );
}

function Found({ name }: { name: string }) {
  const { scores_revision, rulings_revision, visitors } = state();
  const { value: found, failure } = useAnswer(
    () => api().call<FoundVisitor[]>("GET", withQuery("visitors", { name, limit: MAX_FOUND + 1 })),
    [name, scores_revision, rulings_revision, visitors.map((each) => each.name)],
  );
  return (
    <>
      {failure}
      {found && (
        <ShortList id="found" heading={foundCaption(found.length)}>
          {found.slice(0, MAX_FOUND).map((each) => (
            <PersonRow
              key={each.visitor}
              visitor={each.visitor}
              name={knownAs(each)}
              detail={particulars(each)}
              isNamed={each.names.length > 0}
            />
          ))}
        </ShortList>
      )}
    </>
  );
}

function foundCaption(count: number): string {
  if (count > MAX_FOUND) return `These are the ${MAX_FOUND} seen last. Type more to find others`;
  return count ? `${count} found` : "Nobody has had that name";
}
