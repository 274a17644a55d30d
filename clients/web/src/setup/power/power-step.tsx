// Asks for each supply's amps, and says what the limit does to the picture.

import { useState } from "preact/hooks";
import { type DisplayState, MAX_AMPS, type SupplyState } from "../../connection/nodes-messages";
import { Mistake } from "../../connection/owner-api";
import { Button, Input, Scope, Select } from "../../owner/form";
import { send, state } from "../../owner/store";
import { Badge, numberOf, Who } from "../displays";
import { Step, StepForm } from "../step";
import { useTyped } from "../typed";
import { fixedVerdict, parseAmps, verdict } from "./supply";

const LEAD =
  "Enter the amps on the label of your 5\u00a0V supply. The LEDs are limited to 80% of that. You still need a fuse.";
const NONE_TO_LIMIT = "This page cannot limit the current of these displays.";
const NOTES: Record<string, string> = {
  wled: "A WLED also has a limit of its own, in its LED settings: 850 mA unless it was changed.",
  hub75:
    "These figures are for strips, and are too high for panels. Use the figures of the panels’ maker.",
};

/** Some displays, and the supply that feeds them if the owner has entered it. */
interface Group {
  key: string;
  displays: DisplayState[];
  supply?: SupplyState;
  /** Whether the supply also feeds any display that is added later. */
  feedsAll: boolean;
}

export function PowerStep() {
  const { displays, supplies } = state().setup;
  const free = displays.filter(({ output }) => output && output.type !== "terminal");
  const shared = supplies.find(({ feeds_all }) => feeds_all);
  // The switch is not saved. It only chooses between asking for one supply and for several.
  const [wish, setWish] = useState<{ isShared: boolean; among: string }>();
  const entered = `${supplies.map(({ id }) => id)}`;
  const isNew = supplies.length === 0 && free.every(({ limit_from }) => limit_from !== "own");
  const isWished = wish?.among === entered ? wish.isShared : isNew;
  const asksForOne = !shared && free.length > 0 && (isWished || (free.length === 1 && !entered));
  const toggle = async () => {
    if (shared) await send("DELETE", `setup/supplies/${shared.id}`);
    const rest = supplies.filter((supply) => supply !== shared).map(({ id }) => id);
    setWish({ isShared: !shared && !asksForOne, among: `${rest}` });
  };
  const groups = asksForOne
    ? [{ key: "all", displays: free, feedsAll: true }]
    : groupsOf(free, supplies);
  return (
    <Step heading="Power" lead={free.length || !displays.length ? LEAD : NONE_TO_LIMIT}>
      {free.length > 1 && (
        <Button
          class="card switch"
          aria-pressed={Boolean(shared) || asksForOne}
          verb="Forget it"
          question={
            shared && `Forget the ${shared.amps} A supply? Each display then needs its own.`
          }
          onTap={toggle}
        >
          One supply feeds them all
        </Button>
      )}
      <ul id="supplies" class="stack" data-empty="Add some LEDs first.">
        {groups.map(({ key, ...group }) => (
          <SupplyCard key={key} {...group} />
        ))}
        {displays.map((each) => !each.output && <FixedCard key={each.id} {...each} />)}
      </ul>
    </Step>
  );
}

/** A group for each supply, and one for each display that has none, in the displays' order. */
function groupsOf(displays: DisplayState[], supplies: SupplyState[]): Group[] {
  return displays.flatMap((display): Group[] => {
    const supply = supplies.find(({ id }) => id === display.supply);
    if (!supply) return [{ key: display.id, displays: [display], feedsAll: false }];
    const fed = displays.filter((each) => each.supply === supply.id);
    const key = supply.feeds_all ? "all" : display.id;
    return fed[0] === display ? [{ key, displays: fed, supply, feedsAll: supply.feeds_all }] : [];
  });
}

function SupplyCard({ displays, supply, feedsAll }: Omit<Group, "key">) {
  const typed = useTyped(supply ? `${supply.amps}` : "");
  const ids = displays.map(({ id }) => id);
  const save = async () => {
    if (!typed.isChanged) return;
    const amps = parseAmps(typed.value);
    if (typed.value.trim() && Number.isNaN(amps)) {
      const reason = `Give the amps on the supply’s label, from 0.1 to ${MAX_AMPS}, such as 10.`;
      throw new Mistake("amps", reason);
    }
    if (supply) {
      const path = `setup/supplies/${supply.id}`;
      await (amps ? send("PATCH", path, { amps }) : send("DELETE", path));
    } else if (amps) {
      await send("POST", "setup/supplies", { amps, displays: feedsAll ? undefined : ids });
    }
    typed.saved();
  };

  const isWholeWall = displays.length > 1 && displays.length === state().setup.displays.length;
  const name = isWholeWall ? "The whole wall" : displays.map(({ name }) => name).join(", ");
  const leds = displays.reduce((sum, each) => sum + each.leds, 0);
  const { text, isWarning, share } = verdict(displays);
  const notes = new Set(displays.map(({ output }) => NOTES[output?.type ?? ""]));
  return (
    <Scope as="li" class="card">
      <div class="line">
        {!isWholeWall && ids.map((id) => <Badge key={id} id={id} />)}
        <Who name={name}>{leds.toLocaleString("en")} LEDs</Who>
      </div>
      <StepForm
        class="line"
        aria-label={`Power for ${name} (${ids.map(numberOf)})`}
        savesOnChange
        onSubmit={save}
      >
        <Input
          name="amps"
          label="The supply’s amps"
          inputMode="decimal"
          value={typed.value}
          onValue={typed.set}
        />
        <button type="submit" class="loud">
          Set
        </button>
      </StepForm>
      {!supply && !feedsAll && <ShareSupply ids={ids} />}
      {share !== undefined && <div class="meter" style={{ "--level": `${share * 100}%` }} />}
      <p class={isWarning ? "verdict note" : "verdict"}>{text}</p>
      {[...notes].map((note) => note && <small key={note}>{note}</small>)}
    </Scope>
  );
}

/** Puts displays on a supply that has been entered for others. */
function ShareSupply({ ids }: { ids: string[] }) {
  const { supplies } = state().setup;
  if (supplies.length === 0) return null;
  const share = (chosen: string) => {
    const { amps, displays = [] } = supplies.find(({ id }) => id === chosen) ?? {};
    return amps && send("POST", "setup/supplies", { amps, displays: [...displays, ...ids] });
  };
  const choices = supplies.map(
    ({ id, amps, displays }) =>
      [id, `${amps} A, of display ${displays.map(numberOf).join(", ")}`] as const,
  );
  return (
    <Select
      name="displays"
      label="Or it shares a supply"
      choices={[["", "It has its own"], ...choices]}
      value=""
      onValue={share}
    />
  );
}

function FixedCard({ id, name, leds, locked, report }: DisplayState) {
  return (
    <li class="card">
      <div class="line">
        <Badge id={id} />
        <Who name={name}>{leds.toLocaleString("en")} LEDs</Who>
      </div>
      <p class="lock">{locked}</p>
      <p class="verdict note">{fixedVerdict(report?.limited_to ?? 1)}</p>
    </li>
  );
}
