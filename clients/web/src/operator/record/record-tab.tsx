// The Record tab: a night's figures, its rounds and replays, and copies to keep.

import { useState } from "preact/hooks";
import { withQuery } from "../../connection/owner-api";
import type { Figures, Night, Span } from "../../connection/scores-messages";
import { Button, type Choice, Scope } from "../../owner/form";
import { api, state } from "../../owner/store";
import { download } from "../../ui/download";
import { useAnswer } from "../answer";
import { Filter } from "./filter";
import { HourPlot } from "./hour-plot";
import { dayOf } from "./local-time";
import { ReplayReceipt } from "./replay-viewer";
import { RoundList } from "./round-list";

const [TONIGHT, ALL] = ["", "all"];
const EXPORTS = { Hours: "figures", Rounds: "rounds", Scores: "scores" };
const FORMATS = { xlsx: "for Excel", csv: "as CSV" };
/** In every zone, a night ends on a quarter of an hour. */
const QUARTER_S = 900;

export function RecordTab() {
  const [chosen, setChosen] = useState<string>();
  const [picked, setPicked] = useState<number>();
  const { scores_revision, timezone, time } = state();
  const { value: night, failure } = useAnswer(
    () => loadNight(chosen),
    [chosen, scores_revision, timezone, Math.floor(time / QUARTER_S)],
  );
  const hour = night?.figures.hours.find(({ start }) => start === picked);
  const choose = (value: string) => {
    setChosen(value);
    setPicked(undefined);
  };
  return (
    <>
      <div class="title">
        <h1>Record</h1>
        <Filter
          label="Night"
          choices={night?.choices ?? nightChoices([])}
          value={chosen ?? night?.choice ?? TONIGHT}
          onValue={choose}
        />
      </div>
      {failure}
      {night && (
        <>
          {night.figures.hours.length ? (
            <HourPlot figures={night.figures} picked={hour} onPick={setPicked} />
          ) : (
            <p class="lead">Nobody has played yet.</p>
          )}
          <RoundList night={night.span} figures={night.figures} picked={hour} onPick={setPicked} />
        </>
      )}
      <Copies span={night?.span ?? {}} />
      <ReplayReceipt />
    </>
  );
}

async function loadNight(chosen: string | undefined) {
  const nights = await api().call<Night[]>("GET", "nights");
  const choices = nightChoices(nights);
  const load = async (choice: string) => {
    const night = nights[choices.findIndex(([value]) => value === choice)];
    const span: Span = night ? { since: night.since, until: night.until } : {};
    return {
      choices,
      choice,
      span,
      figures: await api().call<Figures>("GET", withQuery("figures", span)),
    };
  };
  const first = await load(chosen ?? TONIGHT);
  // If nobody has played yet tonight, the owner most likely wants last night.
  return chosen === undefined && !first.figures.hours.length && nights[1]
    ? load(nights[1].date)
    : first;
}

/** In the order of `nights`, of which the first is tonight. */
function nightChoices(nights: Night[]): Choice[] {
  const year = nights[0]?.date.slice(0, 4);
  const earlier = nights.slice(1).map(({ date }): Choice => {
    const its = date.slice(0, 4);
    return [date, its === year ? dayOf(date) : `${dayOf(date)} ${its}`];
  });
  return [[TONIGHT, "Tonight"], ...earlier, [ALL, "All nights"]];
}

function Copies({ span }: { span: Span }) {
  const save = async (path: string) => download(await api().file(path));
  return (
    <>
      {Object.entries(FORMATS).map(([ending, how]) => (
        <Scope key={ending} class="card">
          <h2>Export {how}</h2>
          <div class="actions">
            {Object.entries(EXPORTS).map(([label, path]) => (
              <Button
                key={path}
                aria-label={`${label} ${how}`}
                onTap={() => save(withQuery(`${path}.${ending}`, span))}
              >
                {label}
              </Button>
            ))}
          </div>
        </Scope>
      ))}
      <Scope class="card">
        <Button onTap={() => save("backup")}>Save a backup</Button>
        <small>
          The backup is a zip file with the settings and every night’s scores and replays. Use the
          command “wallcade restore” to put it back.
        </small>
      </Scope>
    </>
  );
}
