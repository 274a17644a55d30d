// One visitor's row, with Remove. It opens to show their scores, Reset name and Erase.

import { useState } from "preact/hooks";
import type { Ruling, StoredScore } from "../../connection/moderation-messages";
import { Button, Scope } from "../../owner/form";
import { api, state } from "../../owner/store";
import { titleOf } from "../../owner/wording";
import { isolated } from "../../ui/captions";
import { useAnswer } from "../answer";
import { since } from "./people-text";
import { rule, Undo } from "./rulings";

/** Someone who is here, or who was found in the record. */
interface Person {
  visitor: string;
  name: string;
  detail: string;
  /** Whether they chose the name, and so could lose it. */
  isNamed: boolean;
}

export function PersonRow({ visitor, name, detail, isNamed }: Person) {
  const [isOpen, setOpen] = useState(false);
  const { rulings, visitors } = state();
  const theirs = (kind: Ruling["do"]) =>
    rulings.filter((ruling) => ruling.visitor === visitor && ruling.do === kind);
  const removal = theirs("remove").at(-1);
  const isReset = theirs("unname").some(({ names }) => names.includes(name));
  const isStation = visitors.some(({ key, station }) => key === visitor && station);
  const who = isolated(name);
  const questions = {
    remove:
      `${who} and their scores will be hidden from the wall, the boards and the replays. ` +
      (isStation ? "The station can still be played." : "Their phone cannot play again tonight."),
    unname: `${who} loses that name everywhere, but plays on and keeps the scores.`,
    erase:
      `${who}’s names and scores are deleted for good, ` +
      "from the record and the replays. This cannot be undone.",
  };
  const ruleButton = (kind: keyof typeof questions, label: string) => (
    <Button question={questions[kind]} onTap={() => rule({ do: kind, visitor })}>
      {label}
    </Button>
  );
  return (
    <Scope as="li" class="person">
      <button type="button" class="who" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span>
          <bdi class="name">{name}</bdi>
          <span class="tag">{removal ? "Removed" : isReset && "Name reset"}</span>
        </span>
        <small>{detail}</small>
      </button>
      {removal ? <Undo ruling={removal} /> : ruleButton("remove", "Remove")}
      {isOpen && (
        <div class="stack more">
          {isNamed && !isReset && !removal && ruleButton("unname", "Reset name")}
          <Scores visitor={visitor} who={who} />
          {ruleButton("erase", "Erase")}
        </div>
      )}
    </Scope>
  );
}

function Scores({ visitor, who }: Record<"visitor" | "who", string>) {
  const { value: scores, failure } = useAnswer(
    () => api().call<StoredScore[]>("GET", `visitors/${encodeURIComponent(visitor)}`),
    [visitor, state().scores_revision, state().rulings_revision],
  );
  return (
    <>
      <ul class="rows" data-empty={scores && "No scores."}>
        {scores?.map(({ id, game, score, at }) => {
          const what = `${score} in ${titleOf(game)}`;
          return (
            <Scope as="li" key={id}>
              <span class="who">
                {what}
                <small>{since(at)}</small>
              </span>
              <Button
                question={`${who}’s ${what} will be taken off the boards and the record.`}
                onTap={() => rule({ do: "delete", visitor, score: id })}
              >
                Delete
              </Button>
            </Scope>
          );
        })}
      </ul>
      {failure}
    </>
  );
}
